#include "settings/preset_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "shipped_presets.h"

namespace quell {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHeader = "_presets_";
constexpr const char* kElementName = "GstNoiseSuppress";
constexpr const char* kCommentKey = "_meta/comment";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::uintmax_t kMaxBytes = 4 << 20;  // some ten thousand presets

// Properties of the element that GStreamer's own code would store beside the settings.
constexpr std::array<std::string_view, 7> kElementKeys = {
    "name", "parent", "qos", "preset-file", "audio-level-meta", "post-messages", "interval"};

std::string Take(gchar* text) {
  const g_autofree gchar* owner = text;
  return owner != nullptr ? owner : "";
}

std::vector<std::string> Take(gchar** list) {
  g_auto(GStrv) owner = list;
  return {owner, owner + (owner != nullptr ? g_strv_length(owner) : 0)};
}

// GStreamer keeps groups and keys that start with an underscore for itself.
bool IsPrivate(std::string_view name) { return name.starts_with('_'); }

// No value contains '#', so it can only start a comment.
std::string WithoutComment(std::string value) {
  value.erase(std::min(value.find('#'), value.size()));
  return g_strstrip(value.data());
}

bool IsValidName(const std::string& name) {
  const auto is_reserved = [](char c) { return c == '[' || c == ']' || g_ascii_iscntrl(c); };
  return !name.empty() && !IsPrivate(name) && g_utf8_validate(name.c_str(), -1, nullptr) &&
         std::none_of(name.begin(), name.end(), is_reserved);
}

}  // namespace

PresetFile PresetFile::BuiltIn() { return {"the built-in presets", kShippedPresets}; }

PresetFile PresetFile::Open(const fs::path& path) {
  std::error_code status;
  if (!fs::exists(path, status)) return {path, ""};
  if (!fs::is_regular_file(path, status) || fs::file_size(path, status) > kMaxBytes) {
    throw Error(Status::kBadPreset,
                path.string() + ": a preset file must be a plain file of at most 4 MiB");
  }
  g_autofree gchar* text = nullptr;
  gsize size = 0;
  g_autoptr(GError) error = nullptr;
  if (!g_file_get_contents(path.c_str(), &text, &size, &error)) {
    throw Error(Status::kBadPreset, error->message);
  }
  return {path, {text, size}};
}

PresetFile::PresetFile(fs::path path, std::string_view text) : path_(std::move(path)) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != std::string_view::npos) Fail("not a preset file: it is not UTF-8 text");
  g_autoptr(GError) error = nullptr;
  const auto flags =
      static_cast<GKeyFileFlags>(G_KEY_FILE_KEEP_COMMENTS | G_KEY_FILE_KEEP_TRANSLATIONS);
  if (!g_key_file_load_from_data(keys_.get(), text.data(), text.size(), flags, &error)) {
    Fail(error->message);
  }
  const std::string element =
      WithoutComment(Take(g_key_file_get_value(keys_.get(), kHeader, "element-name", nullptr)));
  if (element.empty()) {
    g_key_file_set_value(keys_.get(), kHeader, "element-name", kElementName);
    g_key_file_set_value(keys_.get(), kHeader, "version", kPresetVersion);
  } else if (element != kElementName) {
    Fail("these presets are for " + element + ", not for " + kElementName);
  }
}

std::vector<Preset> PresetFile::List() const {
  std::vector<Preset> presets;
  for (const std::string& name : Take(g_key_file_get_groups(keys_.get(), nullptr))) {
    if (IsPrivate(name)) continue;
    presets.push_back(
        {name, Take(g_key_file_get_string(keys_.get(), name.c_str(), kCommentKey, nullptr))});
  }
  return presets;
}

bool PresetFile::Has(const std::string& name) const {
  return IsValidName(name) && g_key_file_has_group(keys_.get(), name.c_str());
}

Settings PresetFile::Read(const std::string& name) const {
  Settings settings;
  for (const std::string& key :
       Take(g_key_file_get_keys(keys_.get(), name.c_str(), nullptr, nullptr))) {
    if (IsPrivate(key) || std::count(kElementKeys.begin(), kElementKeys.end(), key) > 0) continue;
    try {
      settings.Parse(key, WithoutComment(Take(g_key_file_get_value(keys_.get(), name.c_str(),
                                                                   key.c_str(), nullptr))));
    } catch (const Error& error) {
      Fail("preset '" + name + "': " + error.what());
    }
  }
  return settings;
}

void PresetFile::Put(const Preset& preset, const Settings& settings) {
  if (!IsValidName(preset.name)) {
    Fail("'" + preset.name +
         "' cannot name a preset: a name is UTF-8 text without brackets or a leading underscore");
  }
  const char* name = preset.name.c_str();
  if (Has(preset.name)) Remove(preset.name);
  if (!preset.comment.empty()) {
    const std::string comment = Take(g_utf8_make_valid(preset.comment.c_str(), -1));
    g_key_file_set_string(keys_.get(), name, kCommentKey, comment.c_str());
  }
  // Defaults are stored too: a later release may change them, and the preset must not follow.
  for (const SettingInfo& setting : AllSettings()) {
    g_key_file_set_value(keys_.get(), name, setting.name, settings.Text(setting.id).c_str());
  }
}

void PresetFile::Remove(const std::string& name) {
  if (!Has(name)) Fail("there is no preset '" + name + "'");
  // GLib files the comment above a group under the group before it, and would drop it too.
  const std::vector<std::string> groups = Take(g_key_file_get_groups(keys_.get(), nullptr));
  const auto next = std::find(groups.begin(), groups.end(), name) + 1;
  const std::string comment =
      next == groups.end()
          ? ""
          : Take(g_key_file_get_comment(keys_.get(), next->c_str(), nullptr, nullptr));
  g_key_file_remove_group(keys_.get(), name.c_str(), nullptr);
  if (!comment.empty()) {
    g_key_file_set_comment(keys_.get(), next->c_str(), nullptr, comment.c_str(), nullptr);
  }
}

void PresetFile::Write() {
  const std::string text = Take(g_key_file_to_data(keys_.get(), nullptr, nullptr));
  std::error_code status;
  const fs::path target = fs::weakly_canonical(path_, status);  // a symbolic link stays one
  if (status) Fail(status.message());
  const fs::file_status old = fs::status(target, status);
  const int mode = fs::exists(old) ? static_cast<int>(old.permissions()) : 0666;
  g_autoptr(GError) error = nullptr;
  if (!g_file_set_contents_full(target.c_str(), text.data(), text.size(),
                                G_FILE_SET_CONTENTS_CONSISTENT, mode, &error)) {
    Fail(error->message);
  }
}

void PresetFile::Fail(const std::string& cause) const {
  throw Error(Status::kBadPreset, path_.string() + ": " + cause);
}

}  // namespace quell
