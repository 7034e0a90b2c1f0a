# Today's build against what the released one stores and prints.
released=$(mktemp -d)
trap 'rm -rf "$released"' EXIT
git archive "$(<.ci/released-commit)" | tar -x -C "$released"
npm --prefix "$released" run --silent build
RELEASED_COMMAND=$released/dist/drive-litter.cjs npx vitest run --project released

# The tests' Windows layer must catch what the released build does wrong, or it proves nothing about today's.
if DRIVE_LITTER_TEST_COMMAND=$released/dist/drive-litter.cjs npx vitest run --project portable --bail 1 \
  test/e2e/windows-behaviour >"$released/layer.log" 2>&1; then
  echo "The released build passes under the Windows layer, and should not" >&2
  exit 1
fi
grep -m 1 AssertionError "$released/layer.log"
