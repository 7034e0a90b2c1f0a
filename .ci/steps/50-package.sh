# Each way in which a user gets the command must end with it finding the incident.
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/home" "$scratch/tmp"

finds_the_incident() {
  HOME=$scratch/home CLAUDE_CONFIG_DIR=$scratch/home/.claude TMPDIR=$scratch/tmp "$@" >"$scratch/output"
  grep 'registered worktree of D:\\repos\\app' "$scratch/output"
}

echo "From a fresh clone"
git clone --quiet "$checkout" "$scratch/clone"
cd "$scratch/clone"
finds_the_incident env npm_config_userconfig="$(npm config get userconfig)" npm_config_cache="$(npm config get cache)" npm run demo

echo "From a packed tarball"
npm pack --silent --pack-destination "$scratch"
cd "$scratch"
npm install --global --silent --prefix "$scratch/packed" "$scratch"/drive-litter-*.tgz
finds_the_incident "$scratch/packed/bin/drive-litter" demo

echo "From a git URL"
npm install --global --silent --prefix "$scratch/from-git" "git+file://$checkout"
finds_the_incident "$scratch/from-git/bin/drive-litter" demo
