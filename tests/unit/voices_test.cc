// What both networks must let through.
#include "voices.h"

#include "recordings.h"
#include "streams.h"

namespace quell::test {
namespace {

constexpr int kRate = 16000;
constexpr double kLevelDb = -25;

template <typename Base>
class EachNetwork : public Base, public testing::WithParamInterface<const char*> {
 protected:
  static Signal Clean(const Signal& input, int rate, Settings settings = {}) {
    return test::Clean(input, rate, settings.Parse("estimator", GetParam()));
  }

  // With noise 45 and 15 dB under it, the sound loses under 3 dB, and the noise before it 15 or
  // more.
  static void ExpectKept(const Signal& sound, int rate = kRate) {
    const Signal clean = Concat(Silence(1, rate), Scaled(Normalized(sound), kLevelDb));
    for (const double snr_db : {45, 15}) {
      SCOPED_TRACE(testing::Message() << rate << " Hz, SNR " << snr_db);
      const Signal input = InNoise(clean, kLevelDb - snr_db, 1, rate);
      const Signal output = Clean(input, rate);
      EXPECT_LT(LossDb(clean, output), 3);
      EXPECT_GT(Fall(input, output, 0.3, 0.95, rate), 15);
    }
  }
};

using Voices = EachNetwork<WithRecordings>;
using Voice = EachNetwork<testing::Test>;
using Signalling = Voice;
using KeepMusic = Voice;

const auto kNetworks = testing::Values("learned", "deep");
INSTANTIATE_TEST_SUITE_P(, Voices, kNetworks);
INSTANTIATE_TEST_SUITE_P(, Voice, kNetworks);
INSTANTIATE_TEST_SUITE_P(, Signalling, kNetworks);
INSTANTIATE_TEST_SUITE_P(, KeepMusic, kNetworks);

TEST_P(Voices, TelephoneSpeechIsKept) {
  const Signal narrow = BandPassed(Sentence(8000), 8000, 300, 3400);
  for (const int rate : {8000, 16000, 48000}) ExpectKept(Resampled(narrow, 8000, rate), rate);
}

TEST_P(Voices, SpeechThroughARadioOrAWallIsKept) {
  ExpectKept(BandPassed(Sentence(kRate), kRate, 500, 2500));
  ExpectKept(BandPassed(Sentence(kRate), kRate, 80, 1000));
  ExpectKept(BandPassed(Sentence(kRate), kRate, 1500, 7000));
}

TEST_P(Voices, HighPitchedSpeechIsKept) {
  // Played too fast, the announcer's 200 Hz become 400 and 480 Hz.
  ExpectKept(Sentence(8000), 16000);
  ExpectKept(Sentence(9600), 22050);
}

TEST_P(Voices, ShoutedSpeechIsKept) {
  // Higher, brighter, and overloading the microphone.
  const Signal raised = Sentence(9600);
  Signal shout = Normalized(Add(raised, Concat({0}, raised), -0.9F));
  for (float& sample : shout) sample = std::tanh(sample);
  ExpectKept(shout);
}

TEST_P(Voices, HeavilyClippedSpeechIsKept) {
  for (const float limit : {0.03F, 0.003F}) {
    Signal clipped = Sentence(kRate);
    for (float& sample : clipped) sample = std::clamp(sample, -limit, limit);
    ExpectKept(clipped);
  }
}

TEST_P(Voices, AQuietTalkerAfterALoudOneIsKept) {
  const Signal quiet = Scaled(Phrase("Rear_Right", kRate), -20);
  const Signal loud = Scaled(Sentence(kRate), 10);
  const Signal output = Clean(InNoise(Concat(loud, quiet), -65), kRate);
  EXPECT_LT(LossDb(Concat(Signal(loud.size()), quiet), output), 1.5);
}

TEST_P(Voice, ThatSingsScreamsOrLaughsIsKeptAtAnyPitch) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(random);
  };
  for (unsigned trial = 0; trial < 4; ++trial) {
    SCOPED_TRACE(trial);
    ExpectKept(SungNote(kRate, between(110, 800), trial));
    ExpectKept(Scream(kRate, between(400, 1400), trial));
    ExpectKept(Laugh(kRate, between(150, 500), trial));
  }
}

TEST_P(Signalling, EveryDtmfDigitOf50msLosesUnder2dB) {
  for (const int rate : {8000, 16000, 48000}) {
    for (const double level_db : {-10, -30}) {
      std::vector<Signal> digits;
      Signal line = Silence(0.5, rate);
      for (const double row : {697, 770, 852, 941}) {
        for (const double column : {1209, 1336, 1477, 1633}) {
          const Signal digit = Scaled(Tones(0.05, rate, {row, column}), level_db);
          digits.push_back(Concat(Signal(line.size()), digit));
          line = Concat(Concat(line, digit), Silence(0.053, rate));
        }
      }
      for (const Signal& input : {line, InNoise(line, -60, 1, rate)}) {
        const Signal output = Clean(input, rate);
        for (const Signal& digit : digits) {
          EXPECT_LT(LossDb(digit, output), 2) << rate << " Hz, " << level_db << " dBFS";
        }
      }
    }
  }
}

TEST_P(Signalling, CallProgressTonesLoseUnder2dB) {
  struct Cadence {
    std::initializer_list<double> hz;
    double on;
    double off;
  };
  for (const int rate : {8000, 16000, 48000}) {
    for (const auto& [hz, on, off] : {Cadence{{350, 440}, 8, 0}, Cadence{{425}, 8, 0},
                                      Cadence{{440, 480}, 2, 4}, Cadence{{480, 620}, 0.5, 0.5},
                                      Cadence{{425}, 0.48, 0.48}, Cadence{{400, 450}, 0.4, 0.2}}) {
      Signal line;
      while (line.size() < Samples(8, rate)) {
        line = Concat(Concat(line, Scaled(Tones(on, rate, hz), -20)), Silence(off, rate));
      }
      for (const Signal& input : {line, InNoise(line, -60, 1, rate)}) {
        EXPECT_LT(LossDb(line, Clean(input, rate)), 2) << rate << " Hz, tone " << *hz.begin();
      }
    }
  }
}

TEST_P(Signalling, ASteadyWhineInARoomsNoiseIsStillNoise) {
  for (const double hz : {120, 425, 1000, 2900}) {
    const Signal whine = Scaled(Tones(5, kRate, {hz}), -35);
    const Signal input = InNoise(whine, -42);
    EXPECT_GT(Fall(input, Clean(input, kRate), 1, 5), 15) << hz;
  }
}

TEST_P(KeepMusic, LetsMusicThroughAndStillLowersSteadyNoise) {
  const Settings keep = Settings().Set(Setting::kKeepMusic, true);
  for (const int rate : {16000, 48000}) {
    const Signal music = Scaled(Tune(5, rate, rate), kLevelDb);
    EXPECT_LT(LossDb(music, Clean(music, rate, keep)), 1) << rate;

    const Signal late = Concat(Silence(2, rate), music);
    const Signal input = InNoise(late, -45, 1, rate);
    const Signal output = Clean(input, rate, keep);
    EXPECT_LT(LossDb(late, output), 1) << rate;
    EXPECT_GT(Fall(input, output, 0.5, 1.95, rate), 15) << rate;
  }
}

}  // namespace
}  // namespace quell::test
