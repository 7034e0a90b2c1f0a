# The worktree suites again on the newest git, whose pruning is more eager, with each way of storing refs.
# One of their tests needs the real git-lfs.
PATH=$(.ci/conda-program git):$PATH:$(.ci/conda-program git-lfs)
git --version
for format in files reftable; do
  GIT_DEFAULT_REF_FORMAT=$format npx vitest run --project portable test/worktree test/remediate
done
