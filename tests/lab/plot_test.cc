#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lab/plot/panels.h"

namespace quell::lab {
namespace {

TEST(Spectrogram, GivesSpeechMostOfItsHeightAndDrawsAToneAtItsTick) {
  constexpr int kRate = 48000;
  std::vector<float> tone(kRate / 2);
  for (std::size_t i = 0; i < tone.size(); ++i)
    tone[i] = std::sin(2 * std::numbers::pi * 4000 * i / kRate);
  const Panel panel = Spectrogram(kRate).Add(tone).ToPanel("", 0);

  const auto tick = std::ranges::find(panel.y.ticks, 4, &Scale::Tick::label);
  ASSERT_NE(tick, panel.y.ticks.end());
  const double height = tick->position / panel.y.max;
  EXPECT_GT(height, 0.6);
  const HeatMap map = panel.heat_map.value_or(HeatMap{});
  const auto column = std::span(map.values).subspan(10 * map.rows, map.rows);
  EXPECT_NEAR(std::ranges::max_element(column) - column.begin(), height * map.rows, 1.5);
}

}  // namespace
}  // namespace quell::lab
