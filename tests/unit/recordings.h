// Real speech for the tests that need it: the channel announcements that alsa-utils installs.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "signals.h"

namespace quell::test {

// A windowed sinc, flat to 90 % of the lower Nyquist frequency. One rate divides the other.
inline Signal Resampled(const Signal& signal, int from_rate, int to_rate) {
  if (from_rate == to_rate) return signal;
  const int up = std::max(to_rate / from_rate, 1);
  const int down = std::max(from_rate / to_rate, 1);
  const int half = 48 * up * down;
  std::vector<double> taps(2 * half + 1);
  for (int i = -half; i <= half; ++i) {
    const double x = std::numbers::pi * (i + 1e-9);
    taps[i + half] = up * std::sin(0.95 * x / (up * down)) / x *
                     (0.42 + 0.5 * std::cos(x / half) + 0.08 * std::cos(2 * x / half));
  }
  Signal out(signal.size() * up / down);
  const float* in = signal.data();
  const double* tap = taps.data() + half;
  for (int n = 0, size = static_cast<int>(signal.size()); n < static_cast<int>(out.size()); ++n) {
    const int centre = n * down;
    const int end = std::min((centre + half) / up + 1, size);
    double sum = 0;
    for (int m = std::max((centre - half + up - 1) / up, 0); m < end; ++m)
      sum += in[m] * tap[centre - m * up];
    out[n] = static_cast<float>(sum);
  }
  return out;
}

class WithRecordings : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(Path("Side_Left"))) GTEST_SKIP() << "alsa-utils is not installed";
  }

  // From its first sound, at -25 dBFS. `rate` divides 48000.
  static Signal Phrase(const std::string& name, int rate) {
    static std::map<std::pair<std::string, int>, Signal> cache;
    Signal& phrase = cache[{name, rate}];
    if (!phrase.empty()) return phrase;

    constexpr int kHeaderBytes = 44;
    std::vector<std::int16_t> pcm((std::filesystem::file_size(Path(name)) - kHeaderBytes) / 2);
    std::ifstream(Path(name), std::ios::binary)
        .seekg(kHeaderBytes)
        .read(reinterpret_cast<char*>(pcm.data()), 2 * std::ssize(pcm));
    const auto start = std::ranges::find_if(pcm, [](int sample) { return std::abs(sample) > 300; });
    phrase = Resampled(Signal(start, pcm.end()), 48000, rate);
    return phrase = Scaled(phrase, -25 - LevelDb(phrase));
  }

  // About four seconds.
  static Signal Sentence(int rate) {
    return Concat(Concat(Phrase("Rear_Left", rate), Phrase("Front_Center", rate)),
                  Phrase("Side_Right", rate));
  }

 private:
  static std::string Path(const std::string& name) {
    return "/usr/share/sounds/alsa/" + name + ".wav";
  }
};

}  // namespace quell::test
