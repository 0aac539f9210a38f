#!/usr/bin/env bash
# Cross-compiles the library for aarch64 and runs its tests on NEON under qemu-user, with and
# without the dot-product instructions. With --count, it counts instructions per hop instead.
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

# The trace lists a block's instructions when it is translated, and its address whenever it runs.
count_instructions() {
  meson compile -C "$build" marked-hops >/dev/null
  qemu-aarch64 -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=$libraries" -d in_asm,exec,nochain \
    "$build/tests/marked-hops" 2>&1 | awk '
      /^IN:/ { listed = 0 }
      /^0x/ { listed++ }
      /^Trace/ { if (listed) size[$3] = listed; listed = 0; total += size[$3] }
      /^begin/ { total = 0 }
      /^end/ { printf "%s, %s at %d Hz: %d\n", ENVIRON["QEMU_CPU"], $2, $3, total / $4 }'
}

for QEMU_CPU in cortex-a76 cortex-a53; do
  export QEMU_CPU
  if [[ ${1-} == --count ]]; then
    count_instructions
  else
    # An hour of audio is too much for the emulator.
    GTEST_FILTER=-*Hour* meson test -C "$build" --suite library --print-errorlogs \
      --timeout-multiplier 6
  fi
done
