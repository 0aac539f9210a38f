#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "quell/error.h"
#include "quell/export.h"
#include "quell/settings.h"

namespace quell {

// A preset file is GStreamer's `GstNoiseSuppress.prs`. Where `file` is empty, these look at the
// built-in presets and then GStreamer's usual places; otherwise at the built-in ones and `file`.
// Of two presets with one name the later wins. Every failure throws `Error`.

struct Preset {
  std::string name;
  std::string comment;
};

/// Sorted by name.
QUELL_API std::vector<Preset> ListPresets(const std::filesystem::path& file = {});

/// The defaults with a preset's values on top. An unknown key or a bad value is named.
QUELL_API Settings LoadPreset(std::string_view name, const std::filesystem::path& file = {});

/// Adds or replaces one preset in `file`, or in `UserPresetFile()`, and keeps the others.
QUELL_API void SavePreset(const Preset& preset, const Settings& settings,
                          const std::filesystem::path& file = {});

/// Removes one preset from `file`, or from `UserPresetFile()`.
QUELL_API void DeletePreset(std::string_view name, const std::filesystem::path& file = {});

/// Where GStreamer keeps this user's presets for the element.
QUELL_API std::filesystem::path UserPresetFile();

}  // namespace quell
