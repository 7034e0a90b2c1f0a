#!/usr/bin/env bash
# test.sh PROJECT [ARG…]   Runs one Vitest project in the rig, which is built first if need be.
#   windows          The built command beside Windows programs.
#   windows-agents   The packed command, installed by Windows npm, in the agents' Windows builds.
#   wine             A part of `npm test`, with Vitest itself on Windows node.exe.
set -euo pipefail
project=${1:?usage: test.sh windows|windows-agents|wine [ARG…]}
here=$(dirname "$(realpath "$0")")
rig=${XDG_CACHE_HOME:-$HOME/.cache}/drive-litter/wine-rig
vitest=(node_modules/vitest/vitest.mjs run --project "$@")
bash "$here/setup.sh" "$rig"

if [[ $project != wine ]]; then
  # The rig has no network.
  if [[ $project == windows-agents ]]; then npx tsx test/agents/windows-clients/download.ts "$rig"; fi
  exec bash "$here/enter.sh" "$rig" env WINE_CLIENTS="${WINE_CLIENTS:-}" node "${vitest[@]}"
fi

copy=$rig/prefix/drive_c/suite
exec 9>"$rig/suite.lock"
flock 9
mkdir -p "$copy"
find "$copy" -mindepth 1 -maxdepth 1 ! -name node_modules -exec rm -rf {} +
git ls-files --cached --others --exclude-standard -z | tar --create --null --files-from - --ignore-failed-read dist |
  tar --extract --directory "$copy"
cd "$copy"
if ! cmp --silent package-lock.json node_modules/installed-lock.json; then
  npm ci --os=win32 --cpu=x64 --ignore-scripts --prefer-offline --no-audit --no-fund
  cp package-lock.json node_modules/installed-lock.json
fi

# Under Wine node.exe cannot write to a Unix pipe.
: >vitest.log
bash "$here/enter.sh" "$rig" env WINEPATH='C:\node;C:\git\bin' wine 'C:\node\node.exe' "${vitest[@]}" \
  </dev/null &>vitest.log 9>&- &
tail --lines +1 --follow --pid $! vitest.log
wait $!
