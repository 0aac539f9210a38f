#include <gtest/gtest.h>

#include "gain/stages.h"
#include "targets.h"
#include "traces.h"

namespace quell::test {
namespace {

double GainAt(GainRule rule, double xi, double gamma) {
  enum { kOne, kPrior, kPosterior, kGain, kSpeech, kRows };
  Rows rows(kRows, 1);
  rows.Fill(kOne, 1);
  rows.Fill(kPrior, static_cast<float>(xi));
  rows.Fill(kPosterior, static_cast<float>(gamma));
  ApplyGainRule(rule, {rows.View(kOne), rows.View(kOne), 1},
                {rows.View(kPrior), rows.View(kPosterior)}, rows.View(kGain), rows.View(kSpeech));
  return rows[kGain][0];
}

TEST(AmplitudeEstimators, MatchTheirCheckValues) {
  constexpr double kValues[][4] = {{0.01, 0.5, 0.125018, 0.105703},
                                   {0.1, 1, 0.279217, 0.236191},
                                   {1, 2, 0.640960, 0.557967},
                                   {10, 10, 0.934470, 0.909096},
                                   {1, 0.1, 2.030898, 1.717384}};
  ForEachTarget([&] {
    for (const auto& [xi, gamma, stsa, lsa] : kValues) {
      EXPECT_NEAR(GainAt(GainRule::kStsa, xi, gamma), stsa, 2e-6);
      EXPECT_NEAR(GainAt(GainRule::kLsa, xi, gamma), lsa, 5e-6);
    }
  });
}

TEST(AmplitudeEstimators, KeepTheirErrorBoundsAtAnySnr) {
  ForEachTarget([] {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> db(-40, 60);
    for (int trial = 0; trial < 2000; ++trial) {
      const double xi = oracle::FromDb(db(random));
      const double gamma = oracle::FromDb(db(random));
      ASSERT_NEAR(GainAt(GainRule::kLsa, xi, gamma) / oracle::Lsa(xi, gamma), 1, 5e-6);
      ASSERT_NEAR(GainAt(GainRule::kStsa, xi, gamma) / oracle::Stsa(xi, gamma), 1, 1.5e-6);
    }
  });
}

// The decision-directed rule with a gain rule, given the noise.
Frames OracleGains(const Frames& power, const Frames& noise, const Tuning& tuning) {
  oracle::Omlsa omlsa;
  Bins speech = power[0];
  Frames gains;
  for (std::size_t l = 0; l < power.size(); ++l) {
    const Bins& y = power[l];
    Bins xi(y.size()), gamma(y.size()), gain(y.size());
    const double frame_db =
        oracle::ToDb(oracle::Sum(y) / oracle::Sum(noise[l]) / tuning.noise_scale);
    for (std::size_t k = 0; k < y.size(); ++k) {
      const double lambda = tuning.noise_scale * noise[l][k];
      gamma[k] = y[k] / lambda;
      xi[k] = oracle::DecisionDirected(speech[k] / lambda, gamma[k], tuning.snr_smoothing);
      gain[k] = tuning.gain_rule == GainRule::kStsa          ? oracle::Stsa(xi[k], gamma[k])
                : tuning.gain_rule == GainRule::kWiener      ? oracle::Wiener(xi[k], gamma[k])
                : tuning.gain_rule == GainRule::kSubtraction ? oracle::Berouti(gamma[k], frame_db)
                                                             : oracle::Lsa(xi[k], gamma[k]);
      speech[k] = gain[k] * gain[k] * y[k];
    }
    gains.push_back(tuning.gain_rule == GainRule::kOmlsa ? omlsa.Gain(xi, gamma, tuning.gain_floor)
                                                         : gain);
  }
  return gains;
}

TEST(EveryGainRule, FollowsItsEquationsOnEveryTarget) {
  const Framing framing = Framing::Symmetric(16000, Window::kHamming, 512, 128);
  const Frames power = Periodograms(EventfulSignal(1.2, 16000), framing);
  for (const char* rule : {"lsa", "omlsa", "stsa", "wiener", "subtraction"}) {
    const Tuning tuning(Settings()
                            .Parse("estimator", "spp-mmse")
                            .Parse("gain-rule", rule)
                            .Parse("noise-offset", "2"),
                        framing);
    const Frames expected = OracleGains(power, Track(power, framing, tuning).noise, tuning);
    ForEachTarget([&] {
      EXPECT_LT(ShareThatDiffers(Track(power, framing, tuning).gain, expected), 0.002) << rule;
    });
  }
}

TEST(CepstralSnr, FollowsItsEquationsOnEveryTarget) {
  const Framing framing = Framing::ForLatency(16000, 32);
  const Frames power = Periodograms(EventfulSignal(1.5, 16000), framing);
  const Tuning tuning(Settings()
                          .Parse("estimator", "spp-mmse")
                          .Parse("snr-estimator", "cepstral")
                          .Parse("gain-rule", "wiener"),
                      framing);
  const Frames noise = Track(power, framing, tuning).noise;
  oracle::CepstralSnr cepstral;
  Frames expected;
  for (std::size_t l = 0; l < power.size(); ++l) {
    for (double& xi : expected.emplace_back(cepstral.Snr(power[l], noise[l]))) xi /= 1 + xi;
  }
  ASSERT_GT(cepstral.voiced_frames, 5);
  ForEachTarget(
      [&] { EXPECT_LT(ShareThatDiffers(Track(power, framing, tuning).gain, expected), 0.002); });
}

}  // namespace
}  // namespace quell::test
