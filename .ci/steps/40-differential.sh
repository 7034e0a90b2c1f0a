npm run --silent differential -- "$(tr -d '[:space:]' <.ci/differential-base)"
