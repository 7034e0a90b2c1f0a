#!/usr/bin/env bash
# Prepares a Wine prefix with Windows node.exe, a native git.exe and MSYS2 bash, in the folder given.
# Needs Debian 12, root and micromamba. Finished stages are kept, so a second run returns at once.
set -euo pipefail

rig=$(realpath -m "${1:?usage: setup-windows-rig.sh FOLDER}")
stages=$rig/stages
drive_c=$rig/prefix/drive_c
triplet=x86_64-w64-mingw32
export WINEPREFIX=$rig/prefix WINEDEBUG=-all

install_debian_packages() {
  local packages=(wine wine64 make xz-utils gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev)
  if dpkg-query --status "${packages[@]}" &>/dev/null; then return; fi
  echo "Installing Wine and the MinGW compiler"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${packages[@]}" >/dev/null
}

fetch_windows_packages() {
  micromamba create --quiet --yes --root-prefix "$PWD/mamba" --prefix "$PWD/packages" \
    --channel conda-forge --platform win-64 --no-deps "$@"
}

stage_wine() {
  wine winecfg -v win10
  wineserver --wait
  # While Z: maps to the Linux root, Wine takes /d/x for a Linux path and litters this machine.
  rm -f "$WINEPREFIX/dosdevices/z:"
}

stage_node() {
  fetch_windows_packages nodejs=22
  install -D packages/node.exe "$drive_c/node/node.exe"
}

stage_bash() {
  fetch_windows_packages m2-bash m2-msys2-runtime m2-filesystem m2-gcc-libs \
    m2-libiconv m2-libintl m2-libreadline m2-ncurses
  mkdir -p "$drive_c/Program Files/Git/tmp"
  cp -R packages/Library/. "$drive_c/Program Files/Git"
}

# Git for Windows is in no registry we use, so cross-compile Debian's source.
stage_git() {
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
}

# Vitest's compiler is written in Rust, which takes its random numbers from a library that Wine 8 lacks.
stage_random() {
  cat >random.c <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) { return RtlGenRandom(bytes, length); }
C
  "$triplet-gcc" -shared -o "$drive_c/node/bcryptprimitives.dll" random.c -ladvapi32
}

mkdir -p "$stages"
install_debian_packages
for stage in wine node bash git random; do
  if [[ -e $stages/$stage.done ]]; then continue; fi
  echo "Windows rig: $stage (log: $stages/$stage.log)"
  workspace=$(mktemp -d)
  (cd "$workspace"; "stage_$stage") </dev/null &>"$stages/$stage.log"
  rm -rf "$workspace"
  touch "$stages/$stage.done"
done
