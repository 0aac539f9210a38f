// Runs a few hops between marks on stderr, so that tests/neon.sh can count their instructions in
// the emulator's trace.
#include <cstdio>

#include "quell/suppressor.h"
#include "workload.h"

int main() {
  using namespace quell;
  constexpr int kSettlingHops = 40;
  constexpr int kCountedHops = 20;
  for (const int rate : bench::kMainRates) {
    const int hop = rate / 100;
    const test::Signal input = test::WhiteNoise(0.01 * (kSettlingHops + kCountedHops), rate, -40);
    for (const char* estimator : {"learned", "deep", "regional"}) {
      Suppressor suppressor(Settings().Parse("estimator", estimator));
      suppressor.Configure({.rate = rate, .channels = 1});
      test::Signal samples = input;
      for (int index = 0; index < kSettlingHops + kCountedHops; ++index) {
        if (index == kSettlingHops) std::fputs("begin\n", stderr);
        suppressor.Process(AudioBlock::Interleaved(&samples[index * hop], hop));
      }
      std::fprintf(stderr, "end %s %d %d\n", estimator, rate, kCountedHops);
    }
  }
}
