#include <gtest/gtest.h>

#include <cstdint>
#include <random>

#include "lab/audio/lag.h"
#include "lab/audio/resample.h"
#include "lab/metrics/fidelity.h"
#include "lab/metrics/scores.h"
#include "lab/suppress.h"
#include "unit/signals.h"
#include "unit/targets.h"

namespace quell::lab {
namespace {

using test::Add;
using test::Scaled;
using test::Signal;
using test::Speech;
using test::WhiteNoise;

constexpr int kRate = 16000;

// Modulated, resonant noise, and the same with white noise on top. Any language can rebuild it.
struct CheckSignals {
  explicit CheckSignals(int sample_rate) : rate(sample_rate) {
    std::uint32_t state = 1;
    const auto uniform = [&] { return (state = 1664525 * state + 1013904223) / 0x1p32 - 0.5; };
    double last = 0;
    double before_last = 0;
    for (int i = 0; i < rate; ++i) {
      const double next = 0.1 * uniform() + 1.3 * last - 0.8 * before_last;
      before_last = last;
      last = next;
      clean.push_back(next * (1.1 + std::sin(2 * std::numbers::pi * 3 * i / rate)));
    }
    for (const float sample : clean) noisy.push_back(sample + 0.1 * uniform());
  }
  SignalPair pair() const { return {clean, noisy, rate}; }

  int rate;
  Signal clean;
  Signal noisy;
};

MetricSet WithoutScorer() {
  MetricSet metrics;
  for (const Metric metric : {kSegSnr, kSiSdr, kStoi, kLlr, kItakuraSaito, kWss, kFidelity}) {
    metrics.set(metric);
  }
  return metrics;
}

// The distances are from an independent implementation of Loizou's code, and STOI from pystoi 0.4.
TEST(Measures, MatchTheCheckValuesOnEveryTarget) {
  const struct {
    int rate;
    double seg_snr, llr, itakura_saito, wss, stoi;
  } checks[] = {{8000, 5.597758, 0.536021, 0.937484, 12.796007, 0.896353},
                {16000, 5.529671, 0.540140, 0.913193, 11.162314, 0.954748}};
  test::ForEachTarget([&] {
    for (const auto& check : checks) {
      const Scores scores = Measure(CheckSignals(check.rate).pair(), WithoutScorer(), nullptr);
      EXPECT_NEAR(scores[kSegSnr], check.seg_snr, 2e-6);
      EXPECT_NEAR(scores[kLlr], check.llr, 2e-6);
      EXPECT_NEAR(scores[kItakuraSaito], check.itakura_saito, 2e-6);
      EXPECT_NEAR(scores[kWss], check.wss, 1e-4);
      EXPECT_NEAR(scores[kStoi], check.stoi, 2e-5);  // the resamplers differ
    }
  });
}

TEST(Measures, StoiMatchesPystoiAfterPausesAt44100Hz) {
  CheckSignals signals(44100);
  std::fill_n(signals.clean.begin() + 15000, 9000, 0);
  EXPECT_NEAR(Stoi(signals.pair()), 0.922234, 1e-5);
}

TEST(Measures, CompositesMatchLoizousExample) {
  const Composites example = {2.255732, 0.681368, 2.373, 49.671978, 3.991727};
  EXPECT_NEAR(example.signal(), 3.3050, 1e-4);
  EXPECT_NEAR(example.background(), 2.6160, 1e-4);
  EXPECT_NEAR(example.overall(), 2.7133, 1e-4);
  EXPECT_NEAR(example.jeon(), 2.448, 1e-3);
  EXPECT_EQ((Composites{1, 3, 0, 100, 0}.signal()), 1);
}

TEST(Measures, SiSdrIgnoresLevelAndOffset) {
  const Signal clean = Speech(1, kRate, -20);
  Signal processed = Scaled(Add(clean, WhiteNoise(1, kRate, -32)), -17);
  for (float& sample : processed) sample += 0.1F;
  EXPECT_NEAR(SiSdr({clean, processed, kRate}), 12, 0.1);
}

TEST(Measures, SegmentalSnrCountsPausesOnlyOverAllFrames) {
  const Signal clean = test::Concat(WhiteNoise(1, kRate, -20), test::Silence(1, kRate));
  const SegmentalSnr snr({clean, Add(clean, WhiteNoise(2, kRate, -40, 2)), kRate});
  EXPECT_NEAR(snr.speech_frames, 20, 0.5);
  EXPECT_NEAR(snr.all_frames, (20 - 10) / 2.0, 0.5);
}

TEST(Measures, AreBestForTheCleanSpeechAndWorsenWithNoiseAtAnyRate) {
  unsigned seed = 0;
  for (const int rate : {8000, 11025, 22050, 48000}) {
    const Signal clean = Speech(1.5, rate, -26, ++seed);
    Scores better = Measure({clean, clean, rate}, WithoutScorer(), nullptr);
    EXPECT_NEAR(better[kStoi], 1, 1e-5);
    EXPECT_NEAR(better[kLlr] + better[kItakuraSaito] + better[kWss], 0, 1e-9);
    EXPECT_EQ(better[kFidelity], 60);
    for (const double noise_db : {-55, -35, -15}) {
      const Signal noisy = Add(clean, WhiteNoise(1.5, rate, noise_db, ++seed));
      const Scores worse = Measure({clean, noisy, rate}, WithoutScorer(), nullptr);
      for (const Metric metric : {kSegSnr, kSiSdr, kStoi, kFidelity}) {
        EXPECT_LT(worse[metric], better[metric]) << kMetrics[metric].name << " at " << rate;
      }
      EXPECT_GT(worse[kWss], better[kWss]) << rate;
      better = worse;
    }
  }
}

TEST(Measures, AreFiniteOrUndefinedAtAnyLengthAndForSilence) {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    const double seconds = round == 0 ? 1.0 : (2 + random() % (round % 2 ? 600 : 9000)) / 16000.0;
    const Signal clean = WhiteNoise(seconds, kRate, -20, round);
    const Signal processed = round % 3 == 0 ? Signal(clean.size()) : WhiteNoise(seconds, kRate, 0);
    const Scores scores = Measure({clean, processed, kRate}, WithoutScorer(), nullptr);
    for (std::size_t metric = 0; metric < scores.size(); ++metric) {
      if (!WithoutScorer()[metric]) continue;
      EXPECT_TRUE(std::isfinite(scores[metric]) || (seconds < 0.42 && std::isnan(scores[metric])))
          << kMetrics[metric].name << " after " << seconds << " s";
    }
  }
}

TEST(Fidelity, CannotBeWonByMutingOrByDoingNothing) {
  const MonoSound speech = {"speech", kRate, Speech(3, kRate, -26)};
  const Fidelity fidelity(speech.samples, kRate);
  const Settings regional = Settings().Set(Setting::kEstimator, Estimator::kRegional);
  const Framing framing = ProductFraming(regional, kRate);
  for (const double snr_db : {-10, 0, 15}) {
    const Mixture mixture(speech, {"noise", kRate, WhiteNoise(3, kRate, -20)}, 0, snr_db);
    const double untouched = fidelity.Score(mixture.noisy);
    EXPECT_GT(fidelity.Score(Suppress(mixture, framing, Tuning(regional, framing))),
              untouched + 0.2);
    EXPECT_NEAR(fidelity.Score(Scaled(mixture.noisy, -40)), untouched, 1e-3);
    EXPECT_GT(untouched, 0);
  }
  EXPECT_NEAR(fidelity.Score(Signal(speech.samples.size())), 0, 1e-5);
}

// The figures are those of an independent prototype of regional statistics on white noise alone.
TEST(Tracking, LogErrMatchesTheCheckValues) {
  const Signal noise = WhiteNoise(20, kRate, -20);
  const Mixture mixture({"faint", kRate, WhiteNoise(20, kRate, -90, 2)}, {"noise", kRate, noise}, 0,
                        -60);
  const Framing framing = Framing::Symmetric(kRate, Window::kHamming, 512, 256);
  const Settings paper = Settings()
                             .Set(Setting::kEstimator, Estimator::kRegional)
                             .Set(Setting::kNoiseSmoothing, 0.8)
                             .Set(Setting::kSpectrumSmoothing, 0.85)
                             .Set(Setting::kRegionalLow, 4)
                             .Set(Setting::kRegionalHigh, 8);
  const Tracking tracking(mixture, framing, Tuning(paper, framing), Signal(noise.size(), 0.01F));
  EXPECT_NEAR(tracking.log_err, 0.44, 0.15);
  EXPECT_NEAR(tracking.true_log_err, 1.24, 0.15);
}

TEST(Mixture, HasTheSnrAskedForWhereverTheNoiseLoops) {
  std::mt19937 random(1);
  for (int round = 0; round < 10; ++round) {
    const double snr_db = std::uniform_real_distribution(-20.0, 40.0)(random);
    const MonoSound noise = {"noise", kRate, WhiteNoise(0.05 * (round + 1), kRate, -3.0 * round)};
    const Mixture mixture({"speech", kRate, WhiteNoise(0.3, kRate, -30, 2)}, noise,
                          random() % noise.samples.size(), snr_db);
    EXPECT_NEAR(test::SdrDb(mixture.clean.samples, mixture.noisy), snr_db, 1e-3);
  }
}

TEST(CutAtPauses, LosesNothingAndCutsWhereItIsQuiet) {
  const MonoSound speech = {"speech", kRate, Speech(9, kRate, -26)};
  Signal joined;
  for (const MonoSound& piece : CutAtPauses(speech, 3)) {
    EXPECT_NEAR(piece.samples.size(), 3 * kRate, 1.5 * kRate);
    EXPECT_EQ(piece.samples.front(), 0);
    joined = test::Concat(joined, piece.samples);
  }
  EXPECT_EQ(joined, speech.samples);
}

TEST(FindLag, FindsAnyLagUpToASecondAtAnyRateAndNoneBetweenStrangers) {
  std::mt19937 random(1);
  for (const int rate : {8000, 44100, 192000}) {
    const Signal sound = WhiteNoise(4, rate, -20);
    const Samples reference = Samples(sound).subspan(rate, 2 * rate);
    for (const int lag : {0, rate, -rate, static_cast<int>(random() % rate)}) {
      EXPECT_EQ(FindLag(reference, Samples(sound).subspan(rate - lag, 2 * rate), rate), lag);
    }
    EXPECT_EQ(FindLag(reference, Signal(sound.rbegin(), sound.rend()), rate), 0);
  }
}

TEST(Resample, KeepsATonesLevelAndPhase) {
  const auto tone = [](int rate) {
    Signal signal(rate / 5);
    for (std::size_t i = 0; i < signal.size(); ++i) signal[i] = std::sin(6000.0 * i / rate);
    return signal;
  };
  for (const auto& [from, to] : {std::pair{48000, 16000}, {8000, 44100}, {44100, 10000}}) {
    const Signal output = Resample(tone(from), from, to);
    ASSERT_EQ(output.size(), tone(to).size());
    EXPECT_GT(
        test::SdrDb(test::Slice(tone(to), to, 0.02, 0.18), test::Slice(output, to, 0.02, 0.18)),
        60);
  }
}

TEST(Scorer, OneThatStaysSilentIsGivenUpOn) {
  const Signal sound = WhiteNoise(0.1, kRate, -20);
  EXPECT_THROW(Scorer("sleep 600", 1).Score({sound, sound, kRate}), std::runtime_error);
}

}  // namespace
}  // namespace quell::lab
