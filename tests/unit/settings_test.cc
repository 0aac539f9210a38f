#include "quell/settings.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "settings/tuning.h"
#include "streams.h"

namespace quell::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Settings, RefuseAValueOutOfRangeByNameAndRangeAndKeepTheOldOne) {
  Settings settings;
  settings.Set(Setting::kMaxAttenuation, 12);
  for (const double value : {-1.0, 60.5, std::nan("")}) {
    EXPECT_THAT(
        [&] { settings.Set(Setting::kMaxAttenuation, value); },
        ThrowsMessage<Error>(HasSubstr("max-attenuation must be a number from 0 to 60 dB")));
  }
  EXPECT_EQ(settings.Get(Setting::kMaxAttenuation), 12);
}

TEST(Settings, RefuseTheChoiceOfAnotherSetting) {
  EXPECT_THAT([] { Settings().Set(Setting::kEstimator, GainRule::kLsa); },
              ThrowsMessage<Error>(HasSubstr("estimator does not take a choice of gain-rule")));
  Suppressor suppressor;
  EXPECT_THROW(suppressor.Set(Setting::kLowCut, Output::kNoise), Error);
  EXPECT_EQ(suppressor.TrySet(Setting::kOutput, Estimator::kRegional), Status::kBadValue);
  EXPECT_EQ(suppressor.settings(), Settings());
}

TEST(Settings, RefuseASettingOfALaterRelease) {
  const auto later = static_cast<Setting>(AllSettings().size());
  EXPECT_THAT([&] { Settings().Set(later, 0); }, ThrowsMessage<Error>(HasSubstr("no setting")));
  EXPECT_EQ(Suppressor().TrySet(later, 0), Status::kUnknownSetting);
}

TEST(Settings, KeepMusicAppliesToTheNetworkAndNotToClassicalEstimators) {
  EXPECT_TRUE(Applies(Setting::kKeepMusic, Estimator::kLearned));
  EXPECT_FALSE(Applies(Setting::kKeepMusic, Estimator::kRegional));
}

TEST(Settings, NameWhatIsWrongWithText) {
  const auto parse = [](const char* name, const char* text) {
    return [=] { Settings().Parse(name, text); };
  };
  EXPECT_THAT(parse("strength", "1"), ThrowsMessage<Error>(HasSubstr("'strength'")));
  EXPECT_THAT(parse("output", "music"), ThrowsMessage<Error>(HasSubstr("one of speech, noise")));
  EXPECT_THAT(parse("output", "0.5"), ThrowsMessage<Error>(HasSubstr("one of speech, noise")));
  EXPECT_THAT(parse("bypass", "maybe"), ThrowsMessage<Error>(HasSubstr("true or false")));
  EXPECT_THAT(parse("low-cut", "1,5"), ThrowsMessage<Error>(HasSubstr("not '1,5'")));
  EXPECT_THAT(parse("low-cut", ""), ThrowsMessage<Error>(HasSubstr("not ''")));
}

TEST(Settings, TakeAnyLetterCase) {
  const Settings settings = Settings().Parse("estimator", "IMCRA").Parse("bypass", "True");
  EXPECT_EQ(settings.Get<Estimator>(Setting::kEstimator), Estimator::kImcra);
  EXPECT_TRUE(settings.Get<bool>(Setting::kBypass));
}

TEST(Settings, SurviveARoundTripThroughText) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Settings original = RandomSettings(random);
    Settings copy;
    for (const SettingInfo& info : AllSettings()) copy.Parse(info.name, original.Text(info.id));
    ASSERT_TRUE(copy == original);
  }
}

TEST(Settings, ResolveEveryConstantThatAppliesAndSayWhereOneDoesNot) {
  for (const Choice& choice : Describe(Setting::kEstimator).choices) {
    const Settings resolved = Settings().Parse("estimator", choice.name).Resolved();
    const auto estimator = resolved.Get<Estimator>(Setting::kEstimator);
    EXPECT_NE(resolved.Get<GainRule>(Setting::kGainRule), GainRule::kAuto);
    for (auto id = Setting::kNoiseSmoothing; id <= Setting::kRegionalHigh;
         id = static_cast<Setting>(static_cast<int>(id) + 1)) {
      // The network is best without smoothing.
      EXPECT_EQ(resolved.Get(id) > 0, Applies(id, estimator) && !IsNetwork(estimator))
          << choice.name << Describe(id).name;
      if (!Applies(id, estimator)) {
        EXPECT_THAT(Describe(id).description, HasSubstr("Ignored by"));
      }
    }
  }
}

TEST(Tuning, KeepsASmoothingTimeAtEveryRateAndLatency) {
  const Settings settings =
      Settings().Parse("estimator", "regional").Parse("noise-smoothing", "0.8");
  for (const Framing& framing : {Framing::ForLatency(44100, 8), Framing::ForLatency(16000, 32)}) {
    const double per_16_ms =
        std::pow(Tuning(settings, framing).noise_smoothing, 0.016 / framing.hop_seconds());
    EXPECT_NEAR(per_16_ms, 0.8, 1e-6);
  }
}

}  // namespace
}  // namespace quell::test
