#include <gmock/gmock.h>

#include <map>
#include <tuple>

#include "quell/quell.h"
#include "streams.h"

namespace quell::test {
namespace {

class CApi : public testing::Test {
 protected:
  ~CApi() override { quell_destroy(suppressor_); }
  quell_suppressor* suppressor_ = quell_create();
};

TEST_F(CApi, GivesTheSamplesOfTheCppApi) {
  const Signal input = Add(WhiteNoise(0.5, 16000, -40), Speech(0.5, 16000, -25));
  ASSERT_EQ(quell_set_text(suppressor_, "estimator", "imcra"), QUELL_OK);
  ASSERT_EQ(quell_configure(suppressor_, 16000, 1, 0), QUELL_OK);
  const std::size_t delay = quell_delay(suppressor_);
  Signal output = Concat(input, Signal(delay));
  float* plane = &output[3000];
  EXPECT_EQ(quell_process_f32(suppressor_, output.data(), 3000), QUELL_OK);
  EXPECT_EQ(quell_process_planar_f32(suppressor_, &plane, 5000), QUELL_OK);
  EXPECT_GT(quell_get_meters(suppressor_).noise_level, -60);
  EXPECT_EQ(quell_drain_f32(suppressor_, &output[8000], delay), QUELL_OK);
  EXPECT_EQ(Slice(output, 16000, 0.02, 1),
            Clean(input, 16000, Settings().Parse("estimator", "imcra")));
  quell_reset(suppressor_);
  EXPECT_EQ(quell_get_meters(suppressor_).noise_level, -127);
}

TEST_F(CApi, DelaysIntegersByOneHopWhenPromisedWholeHops) {
  quell_set(suppressor_, "bypass", 1);
  ASSERT_EQ(quell_configure(suppressor_, 8000, 1, QUELL_WHOLE_HOPS), QUELL_OK);
  std::vector<std::int16_t> block(quell_hop(suppressor_), 1234);
  std::int16_t* plane = block.data();
  EXPECT_EQ(quell_process_s16(suppressor_, plane, 79), QUELL_PARTIAL_HOP);
  EXPECT_EQ(quell_process_planar_s16(suppressor_, &plane, 80), QUELL_OK);
  EXPECT_THAT(block, testing::Each(0));
  EXPECT_EQ(quell_drain_s16(suppressor_, plane, 80), QUELL_OK);
  EXPECT_THAT(block, testing::Each(1234));
}

TEST_F(CApi, ReportsFailuresByCodeAndMessageAndKeepsTheOldValue) {
  EXPECT_EQ(quell_set(suppressor_, "low-cut", 100), QUELL_OK);
  EXPECT_EQ(quell_set(suppressor_, "low-cut", 301), QUELL_BAD_VALUE);
  EXPECT_STREQ(quell_last_error(), "low-cut must be a number from 0 to 300 Hz, not '301'");
  EXPECT_EQ(quell_load_preset(suppressor_, "no-such-preset", nullptr), QUELL_BAD_PRESET);
  EXPECT_THAT(quell_last_error(), testing::HasSubstr("no-such-preset"));
  double value = 0;
  EXPECT_EQ(quell_get(suppressor_, "lowcut", &value), QUELL_UNKNOWN_SETTING);
  EXPECT_EQ(quell_get(suppressor_, "low-cut", &value), QUELL_OK);
  EXPECT_EQ(value, 100);
  EXPECT_EQ(quell_configure(suppressor_, 16000, 0, 0), QUELL_BAD_FORMAT);
  EXPECT_EQ(quell_configure(suppressor_, 16000, 1, 2), QUELL_BAD_FORMAT);
  EXPECT_EQ(quell_process_f32(suppressor_, nullptr, 0), QUELL_NOT_CONFIGURED);
  EXPECT_THAT(quell_status_message(QUELL_NOT_CONFIGURED), testing::HasSubstr("configured"));
}

TEST_F(CApi, DescribesEverySettingAsTheTableDoes) {
  for (std::size_t index = 0; const SettingInfo& expected : AllSettings()) {
    ASSERT_STREQ(quell_setting_name(index++), expected.name);
    const quell_setting_info& info = *quell_describe_setting(expected.name);
    EXPECT_STREQ(info.title, expected.title);
    EXPECT_STREQ(info.description, expected.description);
    EXPECT_STREQ(info.unit, expected.unit);
    EXPECT_EQ(std::tie(info.min, info.max, info.default_value),
              std::tie(expected.min, expected.max, expected.default_value));
    ASSERT_EQ(info.choice_count, expected.choices.size());
    for (std::size_t choice = 0; choice < info.choice_count; ++choice) {
      EXPECT_STREQ(info.choices[choice].name, expected.choices[choice].name);
    }
  }
  EXPECT_EQ(quell_setting_name(AllSettings().size()), nullptr);
  EXPECT_EQ(quell_describe_setting("estimator")->type, QUELL_CHOICE);
  EXPECT_EQ(quell_describe_setting("low-cut")->type, QUELL_NUMBER);
  EXPECT_EQ(quell_describe_setting("keep-music")->type, QUELL_BOOLEAN);
  EXPECT_EQ(quell_describe_setting("strength"), nullptr);
  EXPECT_THAT(quell_last_error(), testing::HasSubstr("'strength'"));
}

TEST_F(CApi, ReportsItsVersion) {
  EXPECT_THAT(quell_version(), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

TEST_F(CApi, TheAudioThreadsSetterReturnsItsFailures) {
  EXPECT_EQ(quell_try_set(suppressor_, "low-cut", 100), QUELL_OK);
  EXPECT_EQ(quell_try_set(suppressor_, "low-cut", std::nan("")), QUELL_BAD_VALUE);
  EXPECT_EQ(quell_try_set(suppressor_, "lowcut", 1), QUELL_UNKNOWN_SETTING);
  double value = 0;
  quell_get(suppressor_, "low-cut", &value);
  EXPECT_EQ(value, 100);
}

TEST_F(CApi, ProcessesDoublesFromOneBufferToAnother) {
  const Signal noise = WhiteNoise(0.2, 16000, -30);
  const std::vector<double> input(noise.begin(), noise.end());
  ASSERT_EQ(quell_configure(suppressor_, 16000, 1, 0), QUELL_OK);
  const std::size_t delay = quell_delay(suppressor_);
  std::vector<double> output(input.size() + delay);
  const void* from = &input[1000];
  void* to = &output[1000];
  EXPECT_EQ(quell_process(suppressor_, QUELL_F64, input.data(), output.data(), 1000), QUELL_OK);
  EXPECT_EQ(quell_process_planar(suppressor_, QUELL_F64, &from, &to, 2200), QUELL_OK);
  EXPECT_EQ(quell_drain(suppressor_, QUELL_F64, &output[3200], delay), QUELL_OK);
  EXPECT_EQ(std::vector(output.begin() + delay, output.end()), Clean(input, 16000));

  const auto unknown = static_cast<quell_sample_type>(QUELL_F64 + 1);
  EXPECT_EQ(quell_process(suppressor_, unknown, from, to, 1), QUELL_BAD_FORMAT);
  EXPECT_EQ(quell_drain_planar(suppressor_, unknown, &to, delay), QUELL_BAD_FORMAT);
}

TEST_F(CApi, ListsTheMeters) {
  Signal input = Add(WhiteNoise(1, 16000, -40), Speech(1, 16000, -25));
  quell_configure(suppressor_, 16000, 1, 0);
  quell_process_f32(suppressor_, input.data(), input.size());
  std::map<std::string, double> meters;
  for (std::size_t index = 0; const char* name = quell_meter_name(index); ++index) {
    meters[name] = quell_get_meter(suppressor_, index);
  }
  const quell_meters expected = quell_get_meters(suppressor_);
  EXPECT_TRUE(std::isnan(quell_get_meter(suppressor_, meters.size())));
  EXPECT_EQ(meters.at("voice-probability"), expected.voice_probability);
  EXPECT_EQ(meters.at("noise-level"), expected.noise_level);
  EXPECT_EQ(meters.at("snr"), expected.snr);
}

}  // namespace
}  // namespace quell::test
