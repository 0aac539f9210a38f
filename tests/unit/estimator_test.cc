#include <gtest/gtest.h>

#include "targets.h"
#include "traces.h"

namespace quell::test {
namespace {

struct Paper {
  const char* name;
  Estimator estimator;
  Window window;
  int hop;  // at 16 kHz, of 512
  double noise_smoothing;
  double spectrum_smoothing;
  // On white noise, in dB, from an independent implementation.
  double bias;
  double log_error;

  Framing framing() const { return Framing::Symmetric(16000, window, 512, hop); }
  Settings settings() const {
    return Settings()
        .Set(Setting::kEstimator, estimator)
        .Set(Setting::kNoiseSmoothing, noise_smoothing)
        .Set(Setting::kSpectrumSmoothing, spectrum_smoothing)
        .Set(Setting::kSnrSmoothing, 0.92)
        .Set(Setting::kImcraBias, 1.66)
        .Set(Setting::kImcraThreshold, 1.67)
        .Set(Setting::kRegionalLow, 4)
        .Set(Setting::kRegionalHigh, 8);
  }
};

void PrintTo(const Paper& paper, std::ostream* out) { *out << paper.name; }

constexpr Paper kPapers[] = {
    {"Regional", Estimator::kRegional, Window::kHamming, 256, 0.8, 0.85, -0.30, 1.24},
    {"Imcra", Estimator::kImcra, Window::kHamming, 128, 0.85, 0.9, -0.12, 0.96},
    {"Mcra", Estimator::kMcra, Window::kHamming, 128, 0.95, 0.8, -0.14, 0.77},
    {"MinimumStatistics", Estimator::kMinimumStatistics, Window::kRootHann, 256, 0, 0.96, -0.20,
     0.53},
    {"Mmse", Estimator::kMmse, Window::kRootHann, 256, 0.8, 0, -0.34, 1.15},
    {"SppMmse", Estimator::kSppMmse, Window::kHann, 256, 0.8, 0, -1.17, 1.60},
};

Frames Oracle(const Frames& frames, const Framing& framing, const Tuning& tuning) {
  const double hop = framing.hop_seconds();
  switch (tuning.estimator) {
    case Estimator::kRegional:
      return oracle::Regional(frames, hop,
                              RegionalCalibration::For(framing)->At(tuning.spectrum_smoothing));
    case Estimator::kImcra:
      return oracle::Imcra(frames, hop);
    case Estimator::kMcra:
      return oracle::Mcra(frames, hop);
    case Estimator::kMinimumStatistics:  // M(96) and M(12), or M(152) and M(19)
      return hop > 0.012 ? oracle::MinimumStatistics(frames, hop, 0.87692, 0.63746)
                         : oracle::MinimumStatistics(frames, hop, 0.90624, 0.69879);
    case Estimator::kMmse:
      return oracle::Mmse(frames, hop);
    default:
      return oracle::SppMmse(frames, hop);
  }
}

struct Deviation {
  double bias_db;
  double log_error_db;
};

Deviation OnWhiteNoise(const Framing& framing, const Tuning& tuning) {
  constexpr int kEdgeBins = 3;
  const Frames noise =
      Track(Periodograms(WhiteNoise(25, 16000, 0), framing), framing, tuning).noise;
  double sum = 0;
  double error = 0;
  double cells = 0;
  for (auto l = static_cast<std::size_t>(5 / framing.hop_seconds()); l < noise.size(); ++l) {
    for (int k = kEdgeBins; k < framing.bins() - kEdgeBins; ++k, ++cells) {
      sum += noise[l][k];
      error += std::abs(oracle::ToDb(noise[l][k]));
    }
  }
  return {oracle::ToDb(sum / cells), error / cells};
}

class EveryPaper : public testing::TestWithParam<Paper> {};
INSTANTIATE_TEST_SUITE_P(, EveryPaper, testing::ValuesIn(kPapers),
                         testing::PrintToStringParamName());

TEST_P(EveryPaper, FollowsItsEquationsOnEveryTarget) {
  for (const Framing& framing : {GetParam().framing(), Framing::ForLatency(8000, 20)}) {
    const Tuning tuning(GetParam().settings(), framing);
    const Frames frames = Periodograms(EventfulSignal(3.6, framing.rate), framing);
    const Frames expected = Oracle(frames, framing, tuning);
    ForEachTarget([&] {
      EXPECT_LT(ShareThatDiffers(Track(frames, framing, tuning).noise, expected), 0.003)
          << framing.rate;
    });
  }
}

TEST_P(EveryPaper, HasItsKnownBiasOnWhiteNoise) {
  const Framing framing = GetParam().framing();
  const Deviation deviation = OnWhiteNoise(framing, Tuning(GetParam().settings(), framing));
  EXPECT_NEAR(deviation.bias_db, GetParam().bias, 0.1);
  EXPECT_NEAR(deviation.log_error_db, GetParam().log_error, 0.1);
}

TEST(Imcra, WithoutBetaIs2dBLow) {
  const Paper& paper = kPapers[1];
  Tuning tuning(paper.settings(), paper.framing());
  tuning.imcra_beta = 1;
  EXPECT_NEAR(OnWhiteNoise(paper.framing(), tuning).bias_db, -1.93, 0.1);
}

void ExpectStatistics(int hop, float alpha, const FeatureStatistics& published) {
  const auto calibration =
      RegionalCalibration::For(Framing::Symmetric(16000, Window::kHamming, 512, hop));
  const FeatureStatistics measured = calibration->At(alpha);
  for (int i = 0; i < kRegionalFeatures; ++i) {
    EXPECT_NEAR(measured.mean[i] / published.mean[i], 1, 0.02) << i;
    EXPECT_NEAR(measured.variance[i] / published.variance[i], 1, 0.06) << i;
  }
}

TEST(RegionalCalibration, FindsTheAuthorsStatistics) {
  ExpectStatistics(256, 0.8519F,
                   {{0.6002F, 1.4655F, 0.2575F, 0.5043F}, {0.0640F, 0.5406F, 0.0120F, 0.0192F}});
  ExpectStatistics(128, 0.9231F,
                   {{0.7100F, 0.8804F, 0.4437F, 0.3636F}, {0.0937F, 0.1382F, 0.0345F, 0.0082F}});
}

TEST(RegionalCalibration, IsSharedAcrossRates) {
  EXPECT_EQ(RegionalCalibration::For(Framing::ForLatency(16000, 20)),
            RegionalCalibration::For(Framing::ForLatency(44100, 20)));
}

}  // namespace
}  // namespace quell::test
