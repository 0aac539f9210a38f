// How channels share gains, and what a DC offset does.
#include "recordings.h"
#include "streams.h"

namespace quell::test {
namespace {

constexpr int kRate = 16000;

class Channels : public WithRecordings {
 protected:
  static Signal Talk() { return Concat(Silence(2, kRate), Sentence(kRate)); }
};

TEST_F(Channels, ATalkerInBothKeepsTheLevelDifferencePannedOrDelayed) {
  const Signal left = Talk();
  for (const char* estimator : {"learned", "regional"}) {
    for (const auto& [pan_db, delay_ms] : {std::pair{12, 0}, {18, 0}, {6, 1}, {12, 5}, {9, 15}}) {
      SCOPED_TRACE(testing::Message()
                   << estimator << ", " << pan_db << " dB, " << delay_ms << " ms");
      Signal right = Concat(Silence(delay_ms / 1000.0, kRate), Scaled(left, -pan_db));
      right.resize(left.size());
      const Signal output = Clean(Stereo(InNoise(left, -40), InNoise(right, -40, 2)), kRate,
                                  Settings().Parse("estimator", estimator), 2);
      EXPECT_NEAR(LossDb(right, Channel(output, 1)), LossDb(left, Channel(output, 0)),
                  delay_ms == 0 ? 0.3 : 0.7);
    }
  }
}

TEST_F(Channels, AGuestsNoiseStaysDownWhileTheHostTalks) {
  const Signal host = InNoise(Talk(), -55);
  for (const double noise_db : {-60, -45, -30}) {
    const Signal guest = InNoise(Signal(host.size()), noise_db, 2);
    const Signal output = Clean(Stereo(host, guest), kRate, {}, 2);
    EXPECT_GT(Fall(guest, Channel(output, 1), 2, 5.5), 22) << noise_db;
  }
}

TEST_F(Channels, TwoTalkersAtTwoMicrophonesAreCleanedAsIfUnlinked) {
  const Signal host = InNoise(Talk(), -45);
  const Signal words =
      Concat(Concat(Phrase("Rear_Right", 12000), Silence(1, kRate)), Phrase("Front_Left", 24000));
  const Signal both =
      Stereo(host, InNoise(Add(Signal(host.size()), Concat(Silence(1.5, kRate), words)), -45, 2));
  const Settings unlinked = Settings().Set(Setting::kLinkChannels, false);
  EXPECT_GT(SdrDb(Clean(both, kRate, unlinked, 2), Clean(both, kRate, {}, 2)), 30);
}

TEST_F(Channels, SilenceOrNoiseInTheOtherLeavesSpeechAsInMono) {
  const Signal input = InNoise(Talk(), -40);
  const Signal mono = Clean(input, kRate);
  for (const Signal& other : {Signal(input.size()), InNoise(Signal(input.size()), -35, 2)}) {
    EXPECT_GT(SdrDb(mono, Channel(Clean(Stereo(input, other), kRate, {}, 2), 0)), 35);
  }
  const Settings unlinked = Settings().Set(Setting::kLinkChannels, false);
  EXPECT_EQ(Channel(Clean(Stereo(input, InNoise(input, -20, 2)), kRate, unlinked, 2), 0), mono);
}

Signal WithOffset(const Signal& signal, float offset) {
  return Add(signal, Signal(signal.size(), offset));
}

TEST(DcOffset, OfAnySizeCostsQuietSpeechNothing) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 16; ++trial) {
    const int rate = std::array{8000, 16000, 44100, 48000}[random() % 4];
    const Settings settings = Settings()
                                  .Parse("estimator", trial % 2 == 0 ? "learned" : "regional")
                                  .Set(Setting::kLatency, 8 + random() % 25);
    const float offset = std::uniform_real_distribution<float>(-0.3F, 0.3F)(random);
    const Signal speech = Concat(Silence(0.3, rate), Speech(1, rate, -45, trial));
    const Signal input = InNoise(speech, -60, trial, rate);
    EXPECT_NEAR(SdrDb(speech, Clean(WithOffset(input, offset), rate, settings)),
                SdrDb(speech, Clean(input, rate, settings)), 0.1)
        << trial;
  }
}

TEST(DcOffset, ThatAppearsInMidStreamIsGoneIn2Seconds) {
  const Signal noise = WhiteNoise(3, kRate, -50);
  const Signal output = Clean(Concat(noise, WithOffset(noise, 0.1F)), kRate);
  EXPECT_LT(LevelDb(Slice(output, kRate, 5, 6)), -70);
}

TEST(DcOffset, LeavesDigitalSilenceSilent) {
  const Signal input = Concat(WithOffset(WhiteNoise(1, kRate, -50), 0.1F), Silence(0.5, kRate));
  EXPECT_EQ(Slice(Clean(input, kRate), kRate, 1.02, 1.5), Silence(0.48, kRate));
}

TEST(DcOffset, WithoutALowCutIsNoiseLikeAnyOther) {
  const Signal input = WithOffset(WhiteNoise(1, kRate, -50), 0.1F);
  const Settings uncut =
      Settings().Parse("estimator", "mcra").Parse("low-cut", "0").Parse("max-attenuation", "6");
  EXPECT_NEAR(Fall(input, Clean(input, kRate, uncut), 0.5, 0.9), 6, 0.1);
}

}  // namespace
}  // namespace quell::test
