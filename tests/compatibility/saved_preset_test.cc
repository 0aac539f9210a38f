#include <gtest/gtest.h>

#include <fstream>

#include "quell/presets.h"

namespace quell {
namespace {

// The element of 0.1.0 saved this file, with no setting at its default. Users keep such files.
TEST(APresetOfTheFirstRelease, LoadsWhole) {
  const Settings settings = LoadPreset("my room", QUELL_SAVED_PRESET);
  int values = 0;
  std::ifstream stream(QUELL_SAVED_PRESET);
  for (std::string line; std::getline(stream, line);) {
    for (const SettingInfo& info : AllSettings()) {
      values += line == std::string(info.name) + "=" + settings.Text(info.id);
    }
  }
  EXPECT_EQ(values, 18);
  EXPECT_EQ(PresetStore(QUELL_SAVED_PRESET).Comment("my room"), "Saved by the first release");
}

}  // namespace
}  // namespace quell
