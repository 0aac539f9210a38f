#include <gtest/gtest.h>

#include <complex>

#include "signals.h"
#include "spectral/real_fft.h"
#include "spectral/stft.h"
#include "targets.h"
#include "traces.h"

namespace quell::test {
namespace {

TEST(RealFft, IsTheDiscreteFourierTransformOnEveryTarget) {
  for (const int size : {128, 160, 192, 320}) {
    const Signal signal = WhiteNoise(1, size, 0);
    std::vector<std::complex<double>> expected(size / 2 + 1);
    for (int k = 0; k <= size / 2; ++k) {
      for (int n = 0; n < size; ++n) {
        expected[k] += std::polar(1.0, -2 * std::numbers::pi * k * n / size) * double{signal[n]};
      }
    }
    ForEachTarget([&] {
      const RealFft fft(size);
      Rows time(3, size);
      Rows bins(2, size / 2 + 1);
      time.Copy(0, signal.data());
      fft.Forward(time[0], bins[0], bins[1], time[1]);
      for (int k = 0; k <= size / 2; ++k) {
        ASSERT_LT(std::abs(std::complex<double>(bins[0][k], bins[1][k]) - expected[k]), 2e-5) << k;
      }
      fft.Inverse(bins[0], bins[1], time[2], time[1]);
      for (int n = 0; n < size; ++n) ASSERT_NEAR(time[2][n] / size, signal[n], 2e-6) << n;
    });
  }
}

void ExpectPerfectReconstruction(const Framing& framing) {
  const Signal signal = WhiteNoise(0.15, framing.rate, -10);
  const Stft stft(framing);
  Signal sum(signal.size());
  double power = 0;
  int frames = 0;
  for (std::size_t n = 0; n + framing.length + kVectorFloats <= signal.size();
       n += framing.hop, ++frames) {
    AlignedVector<float> memory = DirtyMemory(framing.bins());
    Scratch scratch(memory, framing.bins());
    const Spectrum spectrum(scratch);
    ASSERT_TRUE(stft.Analyze(&signal[n], 0, spectrum, scratch));
    stft.Synthesize(spectrum, &sum[n + framing.length - framing.synthesis_length], scratch);
    for (int k = 0; k < framing.bins(); ++k) power += spectrum.power[k];
  }
  EXPECT_GT(SdrDb(Slice(signal, framing.rate, 0.04, 0.1), Slice(sum, framing.rate, 0.04, 0.1)),
            115);
  EXPECT_NEAR(10 * std::log10(power / frames / framing.bins()), -10, 0.7);
}

TEST(Stft, ReconstructsAtAnyRateAndLatencyWithinThatLatency) {
  ForEachTarget([] {
    std::mt19937 random(1);
    for (int trial = 0; trial < 10; ++trial) {
      const int rate = 8000 + static_cast<int>(random() % (trial < 8 ? 40001 : 184001));
      const double latency_ms = 8 + 8 * (trial % 4) - (trial % 4 == 2 ? random() % 5 : 0);
      SCOPED_TRACE(testing::Message() << rate << " Hz, " << latency_ms << " ms");
      const Framing framing = Framing::ForLatency(rate, latency_ms);
      EXPECT_LE(1000.0 * framing.synthesis_length / rate, latency_ms);
      EXPECT_LE(framing.bin_hz(), 50);
      ExpectPerfectReconstruction(framing);
    }
  });
}

TEST(Stft, ReconstructsWithThePapersFramings) {
  ExpectPerfectReconstruction(Framing::Symmetric(16000, Window::kHamming, 512, 256));
  ExpectPerfectReconstruction(Framing::Symmetric(16000, Window::kHamming, 512, 128));
  ExpectPerfectReconstruction(Framing::Symmetric(16000, Window::kHann, 512, 256));
}

TEST(Framing, At32msIsLisFrameAndHop) {
  const Framing framing = Framing::ForLatency(16000, 32);
  EXPECT_EQ(framing.length, 512);
  EXPECT_EQ(framing.hop, 256);
}

}  // namespace
}  // namespace quell::test
