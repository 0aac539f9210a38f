#include "recordings.h"
#include "streams.h"
#include "targets.h"
#include "traces.h"

namespace quell::test {
namespace {

constexpr int kRate = 16000;

// The default takes the network's gains as they are. Any smoothing leads through the a priori SNR.
TEST(Learned, GivesTheSameGainsThroughTheGainChainOnEveryTarget) {
  for (const int rate : {16000, 48000}) {
    const Signal input = EventfulSignal(1, rate);
    const Settings direct = Settings().Parse("noise-offset", "2");
    const Signal expected = Clean(input, rate, direct);
    ForEachTarget([&] {
      EXPECT_GT(
          SdrDb(expected, Clean(input, rate, Settings(direct).Parse("snr-smoothing", "1e-9"))), 35);
    });
  }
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
