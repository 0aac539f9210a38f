// Needs no other library, so that `float_mode.sh` can build it for other processors.
#include "simd/float_mode.h"

#include <cfenv>
#include <cstdio>
#include <cstdlib>

namespace {

volatile float smallest_normal = 0x1p-126F;
volatile float one = 1;

[[gnu::noinline]] bool KeepsDenormals() {
  const volatile float half = smallest_normal / 2;
  return half != 0;
}

[[gnu::noinline]] bool RoundsUp() {
  const volatile float sum = one + smallest_normal;
  return sum > 1;
}

void Require(bool holds, const char* what) {
  if (holds) return;
  std::printf("FAILED: %s\n", what);
  std::exit(EXIT_FAILURE);
}

}  // namespace

int main() {
  std::fesetround(FE_UPWARD);
  {
    const quell::ScopedFloatMode mode;
    Require(!RoundsUp(), "rounds to nearest");
    Require(!KeepsDenormals(), "flushes denormals to zero");
  }
  Require(RoundsUp() && KeepsDenormals(), "restores the caller's mode");
}
