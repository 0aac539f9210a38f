// What `deep` reads of single bins, against the closed forms for a tone and a click.
#include "network/fine_features.h"

#include "spectral/periodogram.h"
#include "targets.h"
#include "voices.h"

namespace quell::test {
namespace {

using enum FineFeatures::Feature;
using std::numbers::pi;

// The features after the signal's third frame.
auto Analyze(const Framing& framing, const Signal& signal) {
  Periodogram periodogram(framing);
  Features features(framing);
  FineFeatures fine(framing);
  for (int frame = 0; frame < 3; ++frame) {
    const Spectrum& spectrum = *periodogram.Of(&signal[frame * framing.hop]);
    features.Update(spectrum.power, false);
    fine.Update(spectrum.real, spectrum.imag, features);
  }
  return [inputs = fine.inputs()](FineFeatures::Feature feature, int bin) {
    return inputs[(bin / kStripBins * kFineFeatures + feature) * kStripBins + bin % kStripBins];
  };
}

TEST(FineFeatures, OfASteadyToneGiveItsDistanceFromTheBin) {
  std::mt19937 random(1);
  for (const int rate : {8000, 16000, 44100, 48000}) {
    const Framing framing = Framing::ForLatency(rate, 20);
    const int bin = 20 + static_cast<int>(random() % 50);
    const double off_hz = std::uniform_real_distribution<double>(-15, 15)(random);
    const Signal tone = Tones(0.1, rate, {bin * framing.bin_hz() + off_hz});
    ForEachTarget([&] {
      const auto at = Analyze(framing, tone);
      EXPECT_NEAR(std::atan2(at(kAdvanceSin, bin), at(kAdvanceCos, bin)),
                  2 * pi * off_hz * framing.hop_seconds(), 0.01);
      EXPECT_NEAR(at(kAgreement, bin), 1, 0.01);
      EXPECT_NEAR(at(kSteadiness, bin), 1, 0.01);
      EXPECT_NEAR(at(kSlopeCos, bin), 1, 0.01);
      EXPECT_GT(at(kLevel, bin), at(kLevel, bin + 4) + 1);
    });
  }
}

TEST(FineFeatures, OfAClickGiveItsPlaceInTheFrame) {
  std::mt19937 random(2);
  for (const int rate : {8000, 16000, 44100, 48000}) {
    const Framing framing = Framing::ForLatency(rate, 20);
    const int place = framing.length / 4 + static_cast<int>(random() % framing.hop);
    Signal click = WhiteNoise(0.1, rate, -100);
    click[2 * framing.hop + place] = 1;
    const double late = place - (framing.length - 1) / 2.0;
    ForEachTarget([&] {
      const auto at = Analyze(framing, click);
      for (const int bin : {5, 40, 78}) {
        EXPECT_NEAR(std::atan2(at(kSlopeSin, bin), at(kSlopeCos, bin)),
                    -2 * pi * late / framing.fft_size(), 0.01);
      }
      EXPECT_EQ(at(kSlopeCos, 90) == 0, rate == 8000);  // which has no such bin
    });
  }
}

}  // namespace
}  // namespace quell::test
