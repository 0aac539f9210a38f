// How the default settings sound, in numbers.
#include <limits>

#include "recordings.h"
#include "streams.h"

namespace quell::test {
namespace {

constexpr int kRate = 16000;

Signal Above(double hz, const Signal& signal, int rate) {
  const int low_rate = static_cast<int>(2 * hz);
  return Add(signal, Resampled(Resampled(signal, rate, low_rate), low_rate, rate), -1);
}

class Sound : public WithRecordings {
 protected:
  static Signal LateSentence(int rate = kRate) { return Concat(Silence(2, rate), Sentence(rate)); }
};

TEST(Noise, FromTheFirstSampleIsDown20dBOverTheFirst250ms) {
  for (const int rate : {8000, 16000, 44100, 192000}) {
    const Signal noise = WhiteNoise(0.3, rate, -30);
    EXPECT_GT(Fall(noise, Clean(noise, rate), 0, 0.25, rate), 20) << rate;
  }
}

TEST(Noise, ThatRisesOrIsUnmutedIsDown15dBWithin700ms) {
  Signal dither = WhiteNoise(3, kRate, 0);
  for (float& sample : dither) sample = std::clamp(std::round(sample), -1.0F, 1.0F) / 32768;
  for (const Signal& before : {WhiteNoise(3, kRate, -60), Silence(3, kRate), dither,
                               Concat(WhiteNoise(2, kRate, -70), Silence(1, kRate))}) {
    const Signal input = Concat(before, WhiteNoise(2, kRate, -30, 2));
    EXPECT_GT(Fall(input, Clean(input, kRate), 3.7, 3.95), 15);
  }
}

TEST(Noise, ThatRisesBy30dBLeavesNoEstimatorStuck) {
  const Signal input = Concat(WhiteNoise(3, kRate, -60), WhiteNoise(8, kRate, -30, 2));
  for (const Choice& estimator : Describe(Setting::kEstimator).choices) {
    const Signal output = Clean(input, kRate, Settings().Parse("estimator", estimator.name));
    EXPECT_NEAR(Fall(input, output, 10, 11), Fall(input, output, 2, 2.9), 3) << estimator.name;
  }
}

TEST(Noise, FallsWithEveryCombinationAtEveryLatency) {
  int trial = 0;
  for (const Choice& estimator : Describe(Setting::kEstimator).choices) {
    for (const Choice& rule : Describe(Setting::kGainRule).choices) {
      for (const Choice& snr : Describe(Setting::kSnrEstimator).choices) {
        const int rate = std::array{8000, 11025, 16000, 22050, 48000}[++trial % 5];
        Settings settings =
            Settings().Parse("estimator", estimator.name).Parse("gain-rule", rule.name);
        settings.Parse("snr-estimator", snr.name)
            .Set(Setting::kLatency, std::array{8, 16, 20, 32}[trial % 4]);
        const Signal noise = WhiteNoise(3, rate, -30);
        EXPECT_GT(Fall(noise, Clean(noise, rate, settings), 2.5, 3, rate), 7)
            << estimator.name << " " << rule.name << " " << snr.name << " " << trial;
      }
    }
  }
}

TEST(Noise, IsLoweredByNoMoreThanMaxAttenuation) {
  const Signal noise = WhiteNoise(2, kRate, -30);
  for (const double db : {3, 9}) {
    EXPECT_NEAR(
        Fall(noise, Clean(noise, kRate, Settings().Set(Setting::kMaxAttenuation, db)), 1, 2),
        db - 0.25, 0.3);
  }
}

TEST(Noise, Above8kHzFallsLikeTheRestAtAFullRate) {
  const Signal all = WhiteNoise(1, 48000, -30);
  const Signal output = Clean(all, 48000);
  EXPECT_GT(Fall(Above(8000, all, 48000), Above(8000, output, 48000), 0.5, 0.9, 48000), 15);
}

TEST_F(Sound, TheDefaultImprovesNoisySpeech) {
  for (const int rate : {16000, 48000}) {
    const Signal speech = LateSentence(rate);
    Signal rumble = WhiteNoise(6.5, rate, 0, 3);
    for (std::size_t n = 1; n < rumble.size(); ++n)
      rumble[n] += (1 - 2000.0F / rate) * rumble[n - 1];
    for (const Signal& input :
         {InNoise(speech, -30, 1, rate), Add(speech, Scaled(rumble, -30 - LevelDb(rumble)))}) {
      EXPECT_GT(SdrDb(speech, Clean(input, rate)) - SdrDb(speech, input), 8) << rate;
    }
  }
}

TEST_F(Sound, EachNetworkImprovesSpeechInHissAndClicksAtEveryLatency) {
  for (const auto& [rate, latency] : {std::pair{8000, 20}, {16000, 8}, {32000, 16}, {48000, 32}}) {
    const Signal speech = LateSentence(rate);
    const Signal input =
        Add(InNoise(speech, -28, 1, rate), Resampled(KeyClicks(7, -30), kRate, rate));
    for (const char* network : {"learned", "deep"}) {
      const Settings settings =
          Settings().Parse("estimator", network).Set(Setting::kLatency, latency);
      EXPECT_GT(SdrDb(speech, Clean(input, rate, settings)) - SdrDb(speech, input), 9)
          << network << " " << rate;
    }
  }
}

TEST_F(Sound, SpeechFromTheFirstSampleIsNotLearntAsNoise) {
  for (const char* name : {"Rear_Left", "Front_Center", "Side_Right"}) {
    const Signal speech = Phrase(name, kRate);
    EXPECT_LT(Fall(speech, Clean(InNoise(speech, -45), kRate), 0, 0.5), 3) << name;
  }
}

TEST_F(Sound, CleanSpeechKeeps25dBOfSignalToDistortion) {
  for (const int rate : {8000, 16000, 48000}) {
    const Signal speech = Sentence(rate);
    const auto above_low_cut = [rate](const Signal& signal) { return Above(62.5, signal, rate); };
    EXPECT_GT(SdrDb(above_low_cut(speech), above_low_cut(Clean(speech, rate))), 25) << rate;
  }
}

TEST_F(Sound, AnSAfter2SecondsOfNoiseKeepsItsFirst50ms) {
  for (const int rate : {16000, 48000}) {
    const Signal speech = Concat(Silence(2, rate), Phrase("Side_Left", rate));
    const Signal output = Clean(InNoise(speech, -55, 1, rate), rate);
    EXPECT_LT(Fall(speech, output, 2, 2.05, rate), 4) << rate;
  }
}

TEST_F(Sound, ASentenceThatFadesBy20dBKeepsItsTail) {
  Signal speech = Sentence(kRate);
  for (std::size_t n = 0; n < speech.size(); ++n) speech[n] *= Amplitude(-20.0 * n / speech.size());
  const double end = 1.0 * speech.size() / kRate;
  EXPECT_LT(Fall(speech, Clean(InNoise(speech, -55), kRate), end - 0.7, end), 2);
}

TEST_F(Sound, NeitherLevelNorUpsamplingChangesTheResult) {
  const Signal speech = LateSentence(8000);
  const Signal input = InNoise(speech, -35, 1, 8000);
  const Signal output = Clean(input, 8000);
  const Signal upsampled = Resampled(Clean(Resampled(input, 8000, 48000), 48000), 48000, 8000);
  for (const Signal& other : {upsampled, Scaled(Clean(Scaled(input, -55), 8000), 55),
                              Scaled(Clean(Scaled(input, 20), 8000), -20)}) {
    EXPECT_NEAR(Fall(input, other, 1, 1.9, 8000), Fall(input, output, 1, 1.9, 8000), 1);
    EXPECT_NEAR(SdrDb(speech, other), SdrDb(speech, output), 0.5);
  }
}

TEST_F(Sound, ABadSampleIsForgottenWithinHalfASecond) {
  const Signal input = InNoise(LateSentence(), -40);
  const Signal expected = Slice(Clean(input, kRate), kRate, 3, 5);
  for (const float bad : {std::nanf(""), -std::numeric_limits<float>::infinity(), 1e30F}) {
    Signal damaged = input;
    damaged[Samples(2.5, kRate)] = bad;
    const Signal output = Clean(damaged, kRate);
    EXPECT_LT(LevelDb(output), -20);
    EXPECT_GT(SdrDb(expected, Slice(output, kRate, 3, 5)), 30);
  }
}

TEST_F(Sound, TheLastMinuteOfAnHourIsLikeTheFirst) {
  const Signal loop = Slice(InNoise(LateSentence(8000), -38, 1, 8000), 8000, 0, 5);
  Suppressor suppressor;
  suppressor.Configure({8000, 1});
  Signal early;
  for (int turn = 0; turn < 720; ++turn) {
    Signal output = Feed(suppressor, loop);
    if (turn == 6) early = std::move(output);
  }
  EXPECT_GT(SdrDb(early, Feed(suppressor, loop)), 30);
}

TEST(LowCut, LowersHumByMaxAttenuationAndZeroTurnsItOff) {
  Signal hum = Silence(1, kRate);
  for (std::size_t n = 0; n < hum.size(); ++n)
    hum[n] = 0.1 * std::sin(2 * std::numbers::pi * 50 * n / kRate);
  // A frozen estimate of near silence passes everything else.
  const Signal input = Concat(WhiteNoise(1, kRate, -100), hum);
  Settings settings = Settings().Parse("freeze", "true").Parse("max-attenuation", "15");
  EXPECT_NEAR(Fall(input, Clean(input, kRate, settings.Parse("low-cut", "200")), 1.2, 1.8), 15,
              0.5);
  EXPECT_NEAR(Fall(input, Clean(input, kRate, settings.Parse("low-cut", "0")), 1.2, 1.8), 0, 0.1);
}

TEST_F(Sound, ASwitchBetweenTheNetworksKeepsTheWordAndTheQuiet) {
  const Signal speech = LateSentence();
  const Signal input = InNoise(speech, -40);
  Suppressor suppressor;
  suppressor.Configure({kRate, 1});
  Signal output;
  for (int part = 0; part < 10; ++part) {
    suppressor.Parse("estimator", part % 2 == 0 ? "learned" : "deep");
    output = Concat(std::move(output),
                    Feed(suppressor, Slice(input, kRate, part * 0.5, part * 0.5 + 0.5)));
  }
  output = Slice(output, kRate, 0.02, 5);
  EXPECT_GT(Fall(input, output, 0.4, 1.9), 20);
  EXPECT_GT(SdrDb(Slice(speech, kRate, 0, 4.9), Slice(output, kRate, 0, 4.9)), 18);
}

class Metering : public Sound {};

TEST_F(Metering, ReadsTheNoiseLevelAndSnrWithEveryEstimator) {
  const Signal input = InNoise(LateSentence(), -40);
  for (const Choice& estimator : Describe(Setting::kEstimator).choices) {
    SCOPED_TRACE(estimator.name);
    Suppressor suppressor(Settings().Parse("estimator", estimator.name));
    suppressor.Configure({kRate, 1});
    Feed(suppressor, Slice(input, kRate, 0, 1.9));
    EXPECT_NEAR(suppressor.meters().noise_level, -40, 2);
    EXPECT_LT(suppressor.meters().voice_probability, 0.5);
    Feed(suppressor, Slice(input, kRate, 1.9, 2.15));
    EXPECT_GT(suppressor.meters().voice_probability, 0.7);
    Feed(suppressor, Slice(input, kRate, 2.15, 5));
    EXPECT_NEAR(suppressor.meters().snr, 16, 3.5);
    Feed(suppressor, Silence(0.1, kRate));
    EXPECT_EQ(suppressor.meters().noise_level, Meters::kFloorDb);
    EXPECT_EQ(suppressor.meters().voice_probability, 0);
  }
}

TEST_F(Metering, FreezeHoldsTheNoiseAndAnotherEstimatorOrLatencyTakesItOver) {
  for (const Choice& estimator : Describe(Setting::kEstimator).choices) {
    SCOPED_TRACE(estimator.name);
    Suppressor suppressor(Settings().Parse("estimator", estimator.name));
    suppressor.Configure({kRate, 1});
    Feed(suppressor, WhiteNoise(2, kRate, -50));
    const double level = suppressor.meters().noise_level;
    suppressor.Parse("freeze", "true");
    const Signal louder = WhiteNoise(3, kRate, -25);
    EXPECT_LT(Fall(louder, Feed(suppressor, louder), 2, 3), 1);
    EXPECT_EQ(suppressor.meters().noise_level, level);
    suppressor.Parse("estimator", "mcra");
    suppressor.Parse("latency", "32");
    suppressor.Configure({kRate, 1});
    Feed(suppressor, louder);
    EXPECT_NEAR(suppressor.meters().noise_level, level, 0.3);
  }
}

}  // namespace
}  // namespace quell::test
