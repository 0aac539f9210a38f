#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "quell/error.h"
#include "quell/export.h"
#include "quell/settings.h"

namespace quell {

struct Preset {
  std::string name;
  std::string comment;
};

/// The presets in GStreamer's `GstNoiseSuppress.prs` files, and the built-in ones. A name is looked
/// for in this order:
///
/// 1. `file`, if there is one; then 2 to 4 are skipped
/// 2. `UserPresetFile()`
/// 3. `application_folder`, if there is one
/// 4. the folders of `GST_PRESET_PATH`, then GStreamer's under `XDG_DATA_DIRS`
/// 5. the built-in presets
///
/// A damaged file in 2 to 4 affects only its own presets. Edits go to `file`, or else to
/// `UserPresetFile()`, and keep the rest of it as it is. Every failure throws `Error`.
class QUELL_API PresetStore {
 public:
  explicit PresetStore(std::filesystem::path file = {},
                       std::filesystem::path application_folder = {})
      : file_(std::move(file)), application_folder_(std::move(application_folder)) {}

  /// Sorted by name. The comment of a preset in a damaged file says what is wrong.
  std::vector<Preset> List() const;
  std::string Comment(std::string_view name) const;
  /// `base` with the values that the preset lists. An unknown key or a bad value is named.
  Settings Load(std::string_view name, const Settings& base = {}) const;

  /// Adds or replaces a preset, which then lists every setting. `auto` and 0 are saved as they are,
  /// and so follow the estimator's defaults: save `settings.Resolved()` to fix today's values.
  void Save(const Preset& preset, const Settings& settings) const;
  /// The same, and keeps the comment that the name has.
  void Update(std::string_view name, const Settings& settings) const;
  /// A preset from another place is copied first.
  void SetComment(const Preset& preset) const;
  /// Refuses to replace a preset of the same file.
  void Rename(std::string_view from, std::string_view to) const;
  void Delete(std::string_view name) const;

 private:
  std::filesystem::path file_;
  std::filesystem::path application_folder_;
};

/// Where GStreamer keeps this user's presets for the element.
QUELL_API std::filesystem::path UserPresetFile();

inline std::vector<Preset> ListPresets(const std::filesystem::path& file = {}) {
  return PresetStore(file).List();
}

inline Settings LoadPreset(std::string_view name, const std::filesystem::path& file = {}) {
  return PresetStore(file).Load(name);
}

inline void SavePreset(const Preset& preset, const Settings& settings,
                       const std::filesystem::path& file = {}) {
  PresetStore(file).Save(preset, settings);
}

inline void DeletePreset(std::string_view name, const std::filesystem::path& file = {}) {
  PresetStore(file).Delete(name);
}

}  // namespace quell
