// FFTW's planner is global: the element shares it with any other code in the process.

#include <fftw3.h>
#include <gtest/gtest.h>

#include <latch>
#include <thread>

#include "element/harness.h"

namespace quell::test {
namespace {

// Leaves wisdom for the lengths that the element is likely to use.
void PlanUntilStopped(const std::stop_token& stop) {
  fftwf_complex* data = fftwf_alloc_complex(2048);
  while (!stop.stop_requested()) {
    for (const int length : {160, 256, 512}) {
      fftwf_destroy_plan(fftwf_plan_dft_1d(length, data, data + 1024, FFTW_FORWARD, FFTW_MEASURE));
      std::this_thread::yield();
    }
  }
  fftwf_free(data);
}

TEST(SixteenElements, StartAtOnceWhileAnotherThreadPlans) {
  constexpr int kElements = 16;
  const Signal input = NoisySpeech(0.5);
  const auto format = [](int index) { return Format{.rate = 8000 * (1 + index % 4)}; };
  std::vector<Signal> expected(kElements);
  for (int index = 0; index < kElements; ++index) expected[index] = Clean(input, "", format(index));

  {
    const std::jthread planner(PlanUntilStopped);
    std::latch start(kElements);
    std::vector<std::jthread> streams(kElements);
    for (int index = 0; index < kElements; ++index) {
      streams[index] = std::jthread([&, index] {
        start.arrive_and_wait();
        EXPECT_LE(LargestDifference(Clean(input, "", format(index)), expected[index]), 1e-6);
      });
    }
  }
  fftwf_forget_wisdom();
}

TEST(Plugin, DeclaresTheLicenceOfFftw) {
  g_autoptr(GstPlugin) plugin = gst_registry_find_plugin(gst_registry_get(), "quell");
  EXPECT_STREQ(gst_plugin_get_license(plugin), "GPL");
}

}  // namespace
}  // namespace quell::test
