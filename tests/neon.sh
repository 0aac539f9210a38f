#!/usr/bin/env bash
# Cross-compiles the library for aarch64 and runs its tests on NEON under qemu-user.
# Needs Debian with g++-aarch64-linux-gnu and qemu-user. It installs nothing: the arm64 libraries
# are unpacked in the build folder.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$PWD/build-neon
root=$build/arm64
libraries=$root/usr/lib/aarch64-linux-gnu

if [[ ! -d $libraries ]]; then
  mkdir -p "$build/apt/partial"
  apt=(apt-get -qq -oAPT::Architecture=arm64 -oAPT::Architectures=arm64 "-oDir::State::Lists=$build/apt"
    -oDir::Cache::pkgcache= -oDir::Cache::srcpkgcache= -oDir::State::status=/dev/null)
  "${apt[@]}" update
  (cd "$build/apt" && "${apt[@]}" download libhwy-dev libhwy1 libfftw3-dev libfftw3-single3 \
    libglib2.0-dev libglib2.0-0 libpcre2-dev libpcre2-8-0 libgtest-dev libgmock-dev)
  for package in "$build"/apt/*.deb; do dpkg -x "$package" "$root"; done
fi

cat >"$build/cross.ini" <<EOF
[binaries]
c = 'aarch64-linux-gnu-gcc'
cpp = 'aarch64-linux-gnu-g++'
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu', '-E', 'LD_LIBRARY_PATH=$libraries']
[built-in options]
cpp_link_args = ['-L$libraries', '-Wl,-rpath-link,$libraries']
[properties]
sys_root = '$root'
pkg_config_libdir = '$libraries/pkgconfig'
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
EOF

[[ -f $build/build.ninja ]] || meson setup "$build" --cross-file "$build/cross.ini" -Dwerror=true \
  -Dtests=enabled -Dgstreamer=disabled -Dcli=disabled
# An hour of audio is too much for the emulator.
GTEST_FILTER=-*Hour* meson test -C "$build" --suite library --print-errorlogs --timeout-multiplier 3
