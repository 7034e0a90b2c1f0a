# Today's build against what the released one stores and prints.
released=$(mktemp -d)
trap 'rm -rf "$released"' EXIT
git archive "$(<.ci/released-commit)" | tar -x -C "$released"
npm --prefix "$released" run --silent build
RELEASED_COMMAND=$released/dist/drive-litter.cjs npx vitest run --project released
