// A program of its own, small enough to build a second time with the thread sanitizer.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "settings/shared_settings.h"
#include "spectral/fft.h"
#include "streams.h"

namespace quell::test {
namespace {

// Repeats `work` on another thread for as long as the result lives.
template <typename Work>
std::jthread Meanwhile(Work work) {
  return std::jthread([work](const std::stop_token& stop) mutable {
    while (!stop.stop_requested()) {
      work();
      std::this_thread::yield();
    }
  });
}

TEST(Threads, SettingsAndMetersMayBeUsedWhileAudioRuns) {
  const Signal noise = WhiteNoise(0.01, 16000, -30);
  Suppressor suppressor;
  suppressor.Configure({16000, 1});
  std::atomic<int> changes = 0;
  const auto writer = Meanwhile([&, random = std::mt19937(1)]() mutable {
    suppressor.SetAll(RandomSettings(random));
    ++changes;
  });
  const auto reader = Meanwhile([&] {
    suppressor.Set(Setting::kLowCut, suppressor.settings().Get(Setting::kMaxAttenuation));
    ASSERT_EQ(suppressor.TrySet(Setting::kFreeze, suppressor.Get(Setting::kBypass)), Status::kOk);
    ASSERT_TRUE(std::isfinite(suppressor.meters().snr));
  });
  for (int block = 0; block < 500 || changes < 100; ++block) {
    for (const float sample : Feed(suppressor, noise)) ASSERT_LT(std::abs(sample), 1);
    if (block % 200 == 0) suppressor.Configure({16000, 1});
  }
}

TEST(Threads, TheAudioThreadNeverSeesHalfOfAChange) {
  SharedSettings shared(Settings().Set(Setting::kMaxAttenuation, 0).Set(Setting::kLowCut, 0));
  const auto writer = Meanwhile([&, value = 0]() mutable {
    value = (value + 1) % 60;
    shared.SetAll(Settings().Set(Setting::kMaxAttenuation, value).Set(Setting::kLowCut, value));
  });
  std::uint64_t version = SharedSettings::kNoVersion;
  for (int seen = 0; seen < 200; std::this_thread::yield()) {
    if (const auto settings = shared.Poll(version)) {
      ASSERT_EQ(settings->Get(Setting::kMaxAttenuation), settings->Get(Setting::kLowCut));
      ++seen;
    }
  }
}

TEST(Threads, SixteenStreamsStartAtOnceWhileAnotherThreadPlansTransforms) {
  const Signal input = WhiteNoise(0.1, 48000, -30);
  const auto rate = [](int stream) { return stream % 2 == 0 ? 48000 : 16000; };
  const Signal expected[] = {Clean(input, rate(0)), Clean(input, rate(1))};
  const auto planner = Meanwhile([size = 0]() mutable { Fft(16 + 2 * (++size % 500)); });
  std::vector<std::jthread> streams;
  streams.reserve(16);
  for (int stream = 0; stream < 16; ++stream) {
    streams.emplace_back([&, stream] {
      for (int start = 0; start < 4; ++start)
        EXPECT_EQ(Clean(input, rate(stream)), expected[stream % 2]);
    });
  }
}

}  // namespace
}  // namespace quell::test
