#include <fstream>
#include <sstream>

#include "recordings.h"
#include "streams.h"
#include "targets.h"
#include "traces.h"

namespace quell::test {
namespace {

constexpr int kRate = 16000;

// As in lib/training/weights.py, after the hop of silence that a stream starts with.
Signal ReferenceSignal() {
  Signal signal(160);
  for (int n = 0; n < 9760; ++n) {
    const double time = n / 16000.0;
    const double phase = 2 * std::numbers::pi * (140 * time + 30 * time * time);
    double buzz = 0;
    for (int h = 1; n >= 4800 && h <= 20; ++h) buzz += std::sin(h * phase) / h;
    signal.push_back(static_cast<float>(0.01 * std::sin(1.0 * n * n) + 0.05 * buzz));
  }
  return signal;
}

TEST(Learned, GivesTheTrainedNetworksGainsOnEveryTarget) {
  const Framing framing = Framing::ForLatency(kRate, 20);
  const Settings unsmoothed = Settings()
                                  .Parse("estimator", "learned")
                                  .Parse("noise-offset", "-1")  // undoes the bias
                                  .Parse("noise-smoothing", "1e-9")
                                  .Parse("snr-smoothing", "1e-9");
  ForEachTarget([&] {
    const Frames gains =
        Track(Periodograms(ReferenceSignal(), framing), framing, Tuning(unsmoothed, framing)).gain;
    std::ifstream reference(QUELL_LEARNED_REFERENCE);
    int cells = 0;
    double error = 0;
    for (std::string line; std::getline(reference, line);) {
      std::istringstream numbers(line);
      std::size_t frame = 0;
      numbers >> frame;
      double expected = 0;
      for (int k = 0; numbers >> expected; ++k, ++cells) {
        ASSERT_NEAR(gains.at(frame).at(k), expected, 0.05) << frame << " " << k;  // 8-bit weights
        error += std::abs(gains[frame][k] - expected);
      }
    }
    ASSERT_EQ(cells, 4 * 160);
    EXPECT_LT(error / cells, 0.006);
  });
}

class LearnedOnSpeech : public WithRecordings {
 protected:
  // Two phrases, with a pause from 1.5 to 3 s.
  static Signal Talk() {
    Signal first = Phrase("Rear_Left", kRate);
    first.resize(Samples(3, kRate));
    return Concat(first, Phrase("Front_Center", kRate));
  }

  static Signal With(const Signal& input, Setting setting, double value) {
    return Clean(input, kRate, Settings().Parse("estimator", "learned").Set(setting, value));
  }
};

TEST_F(LearnedOnSpeech, KeyClicksBetweenWordsFallBy15dB) {
  const Signal input = Add(Add(Talk(), KeyClicks(5, -35)), WhiteNoise(5, kRate, -65));
  const Signal output = With(input, Setting::kNoiseOffset, 0);
  EXPECT_GT(LevelDb(Slice(input, kRate, 1.5, 2.9)) - LevelDb(Slice(output, kRate, 1.5, 2.9)), 15);
}

TEST_F(LearnedOnSpeech, MoreNoiseOffsetRemovesMore) {
  const Signal input = Add(Talk(), WhiteNoise(5, kRate, -35));
  double before = 0;
  for (const double offset_db : {-12, -6, 0, 6, 12}) {
    const double level = LevelDb(With(input, Setting::kNoiseOffset, offset_db));
    EXPECT_LT(level, before - 0.05) << offset_db;
    before = level;
  }
}

TEST_F(LearnedOnSpeech, MoreNoiseSmoothingFollowsARiseInNoiseMoreSlowly) {
  const Signal input = Add(Talk(), Concat(WhiteNoise(2, kRate, -70), WhiteNoise(3, kRate, -30)));
  double before = -200;
  for (const double smoothing : {0.1, 0.92, 0.98, 0.999}) {
    const double level =
        LevelDb(Slice(With(input, Setting::kNoiseSmoothing, smoothing), kRate, 2, 2.9));
    EXPECT_GT(level, before + 0.2) << smoothing;
    before = level;
  }
}

TEST_F(LearnedOnSpeech, MoreSnrSmoothingClosesMoreSlowlyAfterAWord) {
  const Signal input = Add(Talk(), WhiteNoise(5, kRate, -40));
  double before = -200;
  for (const double smoothing : {0.1, 0.8, 0.95, 0.99}) {
    const double level =
        LevelDb(Slice(With(input, Setting::kSnrSmoothing, smoothing), kRate, 1.2, 2.5));
    EXPECT_GT(level, before + 0.2) << smoothing;
    before = level;
  }
}

}  // namespace
}  // namespace quell::test
