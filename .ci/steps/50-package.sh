# Each way in which the README gets the command must end with it finding the incident, on each major version of npm.
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/home" "$scratch/tmp"
node24=$(.ci/conda-program nodejs=24)
export npm_config_userconfig npm_config_cache npm_config_audit=false npm_config_fund=false npm_config_loglevel=error
npm_config_userconfig=$(npm config get userconfig)
npm_config_cache=$(npm config get cache)

finds_the_incident() {
  HOME=$scratch/home CLAUDE_CONFIG_DIR=$scratch/home/.claude TMPDIR=$scratch/tmp "$@" >"$scratch/output"
  grep 'registered worktree of D:\\repos\\app' "$scratch/output"
}

installs() {
  local prefix
  prefix=$(mktemp -d -p "$scratch")
  npm install --global --prefix "$prefix" "$@"
  finds_the_incident "$prefix/bin/drive-litter" demo
}

enter_fresh_clone() {
  cd "$(mktemp -d -p "$scratch")"
  git clone --quiet "$checkout" .
}

enter_fresh_clone
finds_the_incident npm run demo

for major in 10 11 12; do
  (
    [[ $major == 10 ]] || PATH=$node24:$PATH
    npm install --prefix "$scratch/npm-$major" "npm@$major"
    PATH=$scratch/npm-$major/node_modules/.bin:$PATH
    echo "npm $(npm --version) on Node $(node --version)"

    echo "From a fresh clone"
    enter_fresh_clone
    installs .

    echo "From a tarball"
    enter_fresh_clone
    installs "./$(npm pack --silent)"

    echo "From a git URL"
    cd "$scratch"
    installs --allow-git=all "git+file://$checkout"
  )
done
