#include "quell/presets.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <map>

#include "settings/preset_file.h"

namespace quell {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFileName = "GstNoiseSuppress.prs";

fs::path InDataFolder(const fs::path& folder) {
  return folder / "gstreamer-1.0" / "presets" / kFileName;
}

// Most binding first: the user's file, GST_PRESET_PATH, the system's.
std::vector<fs::path> UsualPlaces() {
  std::vector<fs::path> places = {UserPresetFile()};
  if (const char* search_path = g_getenv("GST_PRESET_PATH")) {
    g_auto(GStrv) folders = g_strsplit(search_path, G_SEARCHPATH_SEPARATOR_S, -1);
    for (gchar** folder = folders; *folder != nullptr; ++folder) {
      if (**folder != '\0') places.push_back(fs::path(*folder) / kFileName);
    }
  }
  for (const gchar* const* folder = g_get_system_data_dirs(); *folder != nullptr; ++folder) {
    places.push_back(InDataFolder(*folder));
  }
  return places;
}

// Most binding first.
std::vector<PresetFile> Sources(const fs::path& file) {
  std::error_code status;
  if (!file.empty() && !fs::exists(file, status)) {
    throw Error(Status::kBadPreset, file.string() + ": there is no such preset file");
  }
  std::vector<PresetFile> sources;
  for (const fs::path& path : file.empty() ? UsualPlaces() : std::vector{file}) {
    sources.push_back(PresetFile::Open(path));
  }
  sources.push_back(PresetFile::BuiltIn());
  return sources;
}

// Makes processes that edit one file take turns, so that neither loses the other's preset. The
// lock is on the folder, because the file itself is replaced.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ >= 0) flock(descriptor_, LOCK_EX);
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() {
    if (descriptor_ >= 0) close(descriptor_);
  }

 private:
  int descriptor_;
};

template <typename Change>
void Edit(const fs::path& file, const Change& change) {
  const fs::path path = file.empty() ? UserPresetFile() : file;
  std::error_code reported_by_write;
  fs::create_directories(path.parent_path(), reported_by_write);
  const FolderLock lock(path.parent_path());
  PresetFile presets = PresetFile::Open(path);
  change(presets);
  presets.Write();
}

}  // namespace

std::vector<Preset> ListPresets(const fs::path& file) {
  std::map<std::string, std::string> comments;
  for (const PresetFile& source : Sources(file)) {
    for (const Preset& preset : source.List()) comments.emplace(preset.name, preset.comment);
  }
  std::vector<Preset> presets;
  presets.reserve(comments.size());
  for (const auto& [name, comment] : comments) presets.push_back({name, comment});
  return presets;
}

Settings LoadPreset(std::string_view name, const fs::path& file) {
  const std::string wanted(name);
  for (const PresetFile& source : Sources(file)) {
    if (source.Has(wanted)) return source.Read(wanted);
  }
  std::string known;
  for (const Preset& preset : ListPresets(file)) known += (known.empty() ? "" : ", ") + preset.name;
  throw Error(Status::kBadPreset, "there is no preset '" + wanted + "'; there are: " + known);
}

void SavePreset(const Preset& preset, const Settings& settings, const fs::path& file) {
  Edit(file, [&](PresetFile& presets) { presets.Put(preset, settings); });
}

void DeletePreset(std::string_view name, const fs::path& file) {
  Edit(file, [&](PresetFile& presets) { presets.Remove(std::string(name)); });
}

fs::path UserPresetFile() { return InDataFolder(g_get_user_data_dir()); }

}  // namespace quell
