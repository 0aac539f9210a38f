#include <gmock/gmock.h>

#include <memory>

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

TEST_F(CApi, ListsEverySetting) {
  EXPECT_STREQ(quell_setting_name(0), "estimator");
  EXPECT_STREQ(quell_setting_name(kSettingCount - 1), "output");
  EXPECT_EQ(quell_setting_name(kSettingCount), nullptr);
}

}  // namespace
}  // namespace quell::test
