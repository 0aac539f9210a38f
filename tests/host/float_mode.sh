#!/usr/bin/env bash
# Runs the test of the floating-point mode on armhf and i386, under emulation.
# Needs Debian's g++-arm-linux-gnueabihf, g++-i686-linux-gnu and qemu-user.
set -euo pipefail
cd "$(dirname "$0")"
program=$(mktemp)
trap 'rm -f "$program"' EXIT

check() {
  "${@:2}" -std=c++20 -O2 -static -I../../lib/src float_mode.cc -o "$program"
  "$1" "$program"
  echo "ok: $2"
}

check qemu-arm arm-linux-gnueabihf-g++
check qemu-i386 i686-linux-gnu-g++ -msse2 -mfpmath=sse
