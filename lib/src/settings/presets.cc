#include "quell/presets.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "settings/preset_file.h"

namespace quell {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFileName = "GstNoiseSuppress.prs";

fs::path InDataFolder(const fs::path& folder) {
  return folder / "gstreamer-1.0" / "presets" / kFileName;
}

// GStreamer's places, highest precedence first.
std::vector<fs::path> UsualPlaces(const fs::path& application_folder) {
  std::vector<fs::path> places = {UserPresetFile()};
  if (!application_folder.empty()) places.push_back(application_folder / kFileName);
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

// The files that a name is looked for in.
class Sources {
 public:
  Sources(const fs::path& file, const fs::path& application_folder) {
    for (const fs::path& path :
         file.empty() ? UsualPlaces(application_folder) : std::vector{file}) {
      files_.push_back(PresetFile::Open(path));
    }
    if (!file.empty()) files_.front().RequireNoFault();
    files_.push_back(PresetFile::BuiltIn());
  }

  std::vector<Preset> List() const {
    std::map<std::string, std::string> comments;
    for (const PresetFile& file : files_) {
      for (const Preset& preset : file.List()) comments.emplace(preset.name, preset.comment);
    }
    std::vector<Preset> presets;
    presets.reserve(comments.size());
    for (const auto& [name, comment] : comments) presets.push_back({name, comment});
    return presets;
  }

  // Null if no file has it.
  const PresetFile* Find(const std::string& name) const {
    const auto file = std::ranges::find_if(files_, [&](const auto& any) { return any.Has(name); });
    return file != files_.end() ? &*file : nullptr;
  }

  const PresetFile& Require(const std::string& name) const {
    if (const PresetFile* file = Find(name)) return *file;
    std::string message = "there is no preset '" + name + "'; there are: ";
    for (const char* separator = ""; const Preset& preset : List()) {
      (message += std::exchange(separator, ", ")) += preset.name;
    }
    for (const PresetFile& file : files_) {
      if (!file.fault().empty()) message += "; could not read " + file.fault();
    }
    throw Error(Status::kBadPreset, message);
  }

 private:
  std::vector<PresetFile> files_;  // highest precedence first
};

// For reading. A file that is to be edited need not exist yet.
fs::path Existing(const fs::path& file) {
  std::error_code status;
  if (!file.empty() && !fs::exists(file, status)) {
    throw Error(Status::kBadPreset, file.string() + ": there is no such preset file");
  }
  return file;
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
  presets.RequireNoFault();
  change(presets);
  presets.Write();
}

}  // namespace

std::vector<Preset> PresetStore::List() const {
  return Sources(Existing(file_), application_folder_).List();
}

std::string PresetStore::Comment(std::string_view name) const {
  const std::string wanted(name);
  return Sources(Existing(file_), application_folder_).Require(wanted).Comment(wanted);
}

Settings PresetStore::Load(std::string_view name, const Settings& base) const {
  const std::string wanted(name);
  return Sources(Existing(file_), application_folder_).Require(wanted).Read(wanted, base);
}

void PresetStore::Save(const Preset& preset, const Settings& settings) const {
  Edit(file_, [&](PresetFile& presets) { presets.Put(preset, settings); });
}

void PresetStore::Update(std::string_view name, const Settings& settings) const {
  Edit(file_, [&](PresetFile& presets) {
    const std::string wanted(name);
    const Sources sources(file_, application_folder_);
    const PresetFile* source = sources.Find(wanted);
    const bool has_comment = source != nullptr && source->fault().empty();
    presets.Put({wanted, has_comment ? source->Comment(wanted) : ""}, settings);
  });
}

void PresetStore::SetComment(const Preset& preset) const {
  Edit(file_, [&](PresetFile& presets) {
    if (!presets.Has(preset.name)) {
      presets.Copy(preset.name, Sources(file_, application_folder_).Require(preset.name));
    }
    presets.SetComment(preset);
  });
}

void PresetStore::Rename(std::string_view from, std::string_view to) const {
  Edit(file_, [&](PresetFile& presets) { presets.Rename(std::string(from), std::string(to)); });
}

void PresetStore::Delete(std::string_view name) const {
  Edit(file_, [&](PresetFile& presets) { presets.Remove(std::string(name)); });
}

fs::path UserPresetFile() { return InDataFolder(g_get_user_data_dir()); }

}  // namespace quell
