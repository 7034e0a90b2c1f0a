# Today's build against what each released one stores and prints.
released=$(mktemp -d)
trap 'rm -rf "$released"' EXIT
builds=()
while read -r commit; do
  mkdir "$released/$commit"
  git archive "$commit" | tar -x -C "$released/$commit"
  npm --prefix "$released/$commit" run --silent build </dev/null &
  builds+=($!)
done <.ci/released-commits
for build in "${builds[@]}"; do wait "$build"; done
RELEASED_BUILDS=$released npx vitest run --project released

# The tests' Windows layer must catch what the first release does wrong, or it proves nothing about today's build.
first=$released/$(head -n 1 .ci/released-commits)/dist/drive-litter.cjs
if DRIVE_LITTER_TEST_COMMAND=$first npx vitest run --project portable --bail 1 \
  test/e2e/windows-behaviour >"$released/layer.log" 2>&1; then
  echo "The first release passes under the Windows layer, and should not" >&2
  exit 1
fi
grep -m 1 AssertionError "$released/layer.log"
