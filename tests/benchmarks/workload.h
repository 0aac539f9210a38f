#pragma once

#include <functional>
#include <string>
#include <vector>

#include "../unit/signals.h"

namespace quell::bench {

// Processes some audio, and returns how many seconds of it, counting each channel.
using Work = std::function<double()>;

struct Workload {
  std::string name;  // unique at its rate
  int rate;
  std::function<Work()> prepare;  // not timed
};

// Two seconds of speech in noise; each channel has its own. Interleaved.
inline test::Signal Input(int rate, int channels = 1) {
  test::Signal all(2 * rate * channels);
  for (int channel = 0; channel < channels; ++channel) {
    const test::Signal one = test::Add(test::WhiteNoise(2, rate, -40, channel + 1),
                                       test::Speech(2, rate, -28, channel + 1));
    for (std::size_t n = 0; n < one.size(); ++n) all[n * channels + channel] = one[n];
  }
  return all;
}

inline constexpr int kRates[] = {8000, 16000, 44100, 48000, 96000};
inline constexpr int kMainRates[] = {16000, 48000};
inline constexpr int kChannelCounts[] = {2, 3, 5, 6, 8};

// What the report compares with.
inline constexpr const char* kBaseline = "webrtc";
inline constexpr const char* kFftFloor = "fft pair";
inline constexpr const char* kWebrtcElement = "webrtcdsp";
inline constexpr const char* kBarePipeline = "bare pipeline";

void AddPeers(std::vector<Workload>& workloads);
void AddLibrary(std::vector<Workload>& workloads);
void AddElements(std::vector<Workload>& workloads);
void AddCommand(std::vector<Workload>& workloads);

// The 99.9th percentile of a 10 ms call over its median, where a call counts with its best time in
// `runs` runs of the same audio. The code is slow at the same calls in each run; interrupts are
// not.
double TailOverMedian(int rate, const char* estimator, int runs);

}  // namespace quell::bench
