# The worktree suites again on the newest git, whose pruning is more eager, with each way of storing refs.
PATH=$(.ci/conda-program git):$PATH
git --version
for format in files reftable; do
  GIT_DEFAULT_REF_FORMAT=$format npx vitest run --project portable test/worktree test/remediate
done
