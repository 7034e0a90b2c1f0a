# The comparison must first catch a loss that is planted in a copy of the project.
npx vitest run --project differential
npm run --silent differential -- "$(tr -d '[:space:]' <.ci/differential-base)"
