#!/usr/bin/env bash
# Runs the tests that mount real NTFS and exFAT images. Needs Debian and root. The mounts end with the namespace.
set -euo pipefail

if ! (exec 3<>/dev/fuse && losetup --find && unshare --mount true) &>/dev/null; then
  echo "SKIPPED: the round trips on NTFS and exFAT need FUSE, a loop device and root, and this machine lacks one."
  exit 0
fi
packages=(ntfs-3g exfat-fuse exfatprogs attr)
if ! dpkg-query --status "${packages[@]}" &>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${packages[@]}"
fi
exec unshare --mount --pid --mount-proc --kill-child node node_modules/vitest/vitest.mjs run --project fuse "$@"
