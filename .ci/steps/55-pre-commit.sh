# pre-commit installs our hooks, and they stop a commit that adds litter. Version 4.6.2 changed how it installs a Node
# package, so this runs a version from before that and the newest.
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export npm_config_userconfig npm_config_cache npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true
npm_config_userconfig=$(npm config get userconfig)
npm_config_cache=$(npm config get cache)
export GIT_AUTHOR_NAME=CI GIT_AUTHOR_EMAIL=ci@example.com GIT_COMMITTER_NAME=CI GIT_COMMITTER_EMAIL=ci@example.com

fails_on_nul() {
  if "$@" >"$scratch/output" 2>&1; then
    echo "$* let a file named nul through" >&2
    return 1
  fi
  grep 'nul  reserved name' "$scratch/output" || { cat "$scratch/output" >&2 && return 1; }
}

for package in pre-commit=4.6.0 pre-commit; do
  (
    PATH=$(.ci/conda-program "$package"):$PATH
    HOME=$(mktemp -d -p "$scratch")
    export CLAUDE_CONFIG_DIR=$HOME/.claude PRE_COMMIT_HOME=$HOME/pre-commit
    pre-commit --version
    git init --quiet "$HOME/project"
    cd "$HOME/project"
    cat >.pre-commit-config.yaml <<YAML
default_language_version: { node: system }
repos:
  - repo: $checkout
    rev: $(git -C "$checkout" rev-parse HEAD)
    hooks: [{ id: drive-litter }, { id: drive-litter-tracked, stages: [manual] }]
YAML
    pre-commit install
    git add .
    git commit --quiet --message 'Add the hooks'

    touch nul
    git add nul
    fails_on_nul git commit --quiet --message 'Add litter'
    git commit --quiet --no-verify --message 'Add litter'
    fails_on_nul pre-commit run --all-files --hook-stage manual drive-litter-tracked
  )
done
