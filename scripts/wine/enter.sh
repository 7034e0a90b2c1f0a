#!/usr/bin/env bash
# enter.sh RIG COMMAND…   Runs a Linux command that can start `wine`, with an empty environment and loopback as its only
# network. Wine sees nothing of this machine but the rig, and whatever is left running ends with the command.
set -euo pipefail
rig=$(realpath "${1:?usage: enter.sh RIG COMMAND…}")

if [[ $$ != 1 ]]; then
  # A prefix can have one Wine server at a time.
  exec flock --close "$rig/lock" unshare --net --mount --pid --mount-proc --kill-child \
    env -i PATH="$(dirname "$(command -v node)"):/usr/bin:/bin:/usr/sbin" bash "$0" "$@"
fi
shift

ip link set lo up
rm -rf "$rig/tmp"
mkdir -p "$rig"/{prefix,tmp/{bin,home}}
mount -t tmpfs none "$rig/debian/tmp"
mount -t proc proc "$rig/debian/proc"
mount -t devpts -o newinstance,ptmxmode=666 devpts "$rig/debian/dev/pts"
for folder in "$rig"/{prefix,tmp}; do mount --mkdir --bind "$folder" "$rig/debian$folder"; done
# Debian's Wine aborts when TMPDIR is set, and complains when XDG_RUNTIME_DIR is not.
wrapper='#!/bin/bash\nunset TMPDIR\nexport XDG_RUNTIME_DIR=/tmp\nexec /usr/bin/unshare --root=%q --wd="$PWD" /usr/bin/%s "$@"\n'
for program in wine wineserver; do
  printf "$wrapper" "$rig/debian" "$program" | install /dev/stdin "$rig/tmp/bin/$program"
done

export WINE_RIG=$rig PATH=$rig/tmp/bin:$PATH HOME=$rig/tmp/home TMPDIR=$rig/tmp LC_ALL=C.UTF-8 NO_COLOR=1
export WINEPREFIX=$rig/prefix WINEDEBUG=-all
rm -f "$WINEPREFIX"/{wineserver,dosdevices/[d-y]:}
at_home() (cd "$HOME" && "$@" </dev/null &>/dev/null)
at_home wineserver --persistent
# Wine's services start here, so that they hold none of the command's streams open. They list the drives only once, and
# PowerShell goes by that list, so it must have the letters that the tests will use. A new prefix has none yet.
if [[ -d $WINEPREFIX/dosdevices ]]; then
  for letter in h i; do ln -s "$HOME" "$WINEPREFIX/dosdevices/$letter:"; done
fi
at_home wine cmd /c exit
rm -f "$WINEPREFIX"/dosdevices/[hi]:
trap 'at_home wineserver --kill; at_home wineserver --wait' EXIT
"$@"
