#!/usr/bin/env bash
# Builds the rig in the folder given: Debian 13's Wine 10 in a chroot, and a prefix with Windows node.exe and npm,
# PowerShell 7, MSYS2 bash and a native git.exe. No program is patched.
# Needs Debian 12, root and micromamba. Finished stages are kept, so a second run returns at once.
set -euo pipefail

rig=$(realpath -m "${1:?usage: setup.sh FOLDER}")
here=$(dirname "$(realpath "$0")")
stages=$rig/stages
drive_c=$rig/prefix/drive_c
triplet=x86_64-w64-mingw32
export DEBIAN_FRONTEND=noninteractive

install_packages() {
  if dpkg-query --status "$@" &>/dev/null; then return; fi
  apt-get update -qq
  apt-get install -qq --yes --no-install-recommends "$@"
}

fetch_windows_packages() {
  micromamba create --quiet --yes --root-prefix "$PWD/mamba" --prefix "$PWD/packages" \
    --channel conda-forge --platform win-64 --no-deps "$@"
}

stage_debian() {
  install_packages debootstrap iproute2
  rm -rf "$rig/debian"
  debootstrap --variant=minbase trixie "$rig/debian" \
    "$(awk '/^URIs:/ { print $2; exit }' /etc/apt/sources.list.d/debian.sources)"
  cp /etc/hosts "$rig/debian/etc/"
  chroot "$rig/debian" apt-get install --yes --no-install-recommends wine wine64
  chroot "$rig/debian" apt-get clean
}

stage_prefix() {
  cd "$rig"
  bash "$here/enter.sh" "$rig" wine winecfg -v win10
  # While Z: maps to the Linux root, Wine takes /d/x for a Linux path.
  rm -f prefix/dosdevices/{z:,com*}
  # Wine links Documents, Desktop and others to the Linux home.
  find "$drive_c/users" -type l -delete -exec mkdir {} \;
}

stage_node() {
  fetch_windows_packages nodejs=22
  mkdir -p "$drive_c/node"
  # Node's own installer adds the .ps1 shims, which PowerShell prefers.
  cp -R packages/{node.exe,node_modules,npm.cmd,npx.cmd} packages/node_modules/npm/bin/np{m,x}.ps1 "$drive_c/node"
}

stage_bash() {
  fetch_windows_packages m2-msys2-runtime=3.6.1.4 m2-{bash,filesystem,gcc-libs,libiconv,libintl,libreadline,ncurses}
  mkdir -p "$drive_c/Program Files/Git/tmp"
  cp -R packages/Library/. "$drive_c/Program Files/Git"
}

stage_powershell() {
  fetch_windows_packages powershell=7.5.4
  local seven="$drive_c/Program Files/PowerShell/7" five=$drive_c/windows/system32/WindowsPowerShell/v1.0
  mkdir -p "$seven"
  cp -RT packages/powershell "$seven"
  # Wine's own powershell.exe does nothing, so version 7 stands in for 5.1.
  cp "$seven"/{pwsh,powershell}.exe
  rm -r "$five"
  ln -sr "$seven" "$five"
}

# Git for Windows is in no registry we use, so cross-compile Debian's source.
stage_git() {
  install_packages make xz-utils gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev
  mkdir -p apt/sources apt/lists/partial source
  sed -E 's/^(Types:).*/\1 deb-src/' /etc/apt/sources.list.d/debian.sources >apt/sources/source.sources
  local private_apt=(apt-get -o "Dir::Cache=$PWD/apt" -o "Dir::State::Lists=$PWD/apt/lists"
    -o "Dir::Etc::SourceParts=$PWD/apt/sources" -o Dir::Etc::SourceList=/dev/null)
  "${private_apt[@]}" update
  "${private_apt[@]}" source --download-only git
  tar --extract --file git_*.orig.tar.xz --directory source --strip-components 1

  # Git spells three Windows headers in a case that a Linux file system does not find.
  echo '#include <ntsecapi.h>' >source/compat/NTSecAPI.h
  echo '#include <psapi.h>' >source/compat/Psapi.h
  echo '#include <tlhelp32.h>' >source/compat/tlHelp32.h

  local target=(uname_S=MINGW uname_R=3.0 uname_M=x86_64 MSYSTEM=MINGW64)
  local tools=("CC=$triplet-gcc" "AR=$triplet-ar" "RC=$triplet-windres -O coff" "CFLAGS=-O0 -w")
  local without=(NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 NO_OPENSSL=1 NO_PERL=1 NO_PYTHON=1 NO_TCLTK=1
    NEEDS_LIBICONV= USE_GETTEXT_SCHEME= USE_LIBPCRE=)
  make --directory source --jobs "$(nproc)" "${target[@]}" "${tools[@]}" "${without[@]}" git.exe

  mkdir -p "$drive_c/git/share/git-core/templates"
  install -D --target-directory "$drive_c/git/bin" source/git.exe "/usr/$triplet/lib/zlib1.dll" \
    "$("$triplet-gcc" -print-file-name=libssp-0.dll)"
  for name in upload-pack receive-pack; do ln -f "$drive_c/git/bin/git.exe" "$drive_c/git/bin/git-$name.exe"; done
}

mkdir -p "$stages"
exec 9>"$stages/lock"
flock 9
for stage in debian prefix node bash powershell git; do
  if [[ -e $stages/$stage.done ]]; then continue; fi
  echo "Wine rig: $stage (log: $stages/$stage.log)"
  workspace=$(mktemp -d)
  (cd "$workspace"; "stage_$stage") </dev/null &>"$stages/$stage.log" 9>&-
  rm -rf "$workspace"
  touch "$stages/$stage.done"
done
