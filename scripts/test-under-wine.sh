#!/usr/bin/env bash
# Runs Vitest itself on Windows node.exe, on a copy of the built checkout. Arguments are passed on to it.
set -euo pipefail

rig=${XDG_CACHE_HOME:-$HOME/.cache}/drive-litter/windows-rig
copy=$rig/prefix/drive_c/suite
bash scripts/setup-windows-rig.sh "$rig"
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
mkdir home
: >vitest.log
env -i PATH="$PATH" HOME="$copy/home" LC_ALL=C.UTF-8 NO_COLOR=1 \
  WINEPREFIX="$rig/prefix" WINEDEBUG=-all WINEPATH='C:\node;C:\git\bin' \
  wine 'C:\node\node.exe' node_modules/vitest/vitest.mjs run --project wine "$@" </dev/null &>vitest.log 9>&- &
tail --lines +1 --follow --pid $! vitest.log
wait $!
