#include "settings/preset_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "shipped_presets.h"
#include "version.h"

namespace quell {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHeader = "_presets_";
constexpr const char* kElementName = "GstNoiseSuppress";
constexpr const char* kCommentKey = "_meta/comment";
constexpr std::string_view kCommentMark = "#";  // no setting's value contains it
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

bool HoldsSetting(std::string_view key) {
  return !IsPrivate(key) && std::ranges::count(kElementKeys, key) == 0;
}

std::string WithoutComment(std::string value) {
  value.erase(std::min(value.find(kCommentMark), value.size()));
  return g_strstrip(value.data());
}

bool IsValidName(const std::string& name) {
  const auto is_reserved = [](char c) { return c == '[' || c == ']' || g_ascii_iscntrl(c); };
  return !name.empty() && !IsPrivate(name) && g_utf8_validate(name.c_str(), -1, nullptr) &&
         std::none_of(name.begin(), name.end(), is_reserved);
}

// As a key file holds it, with line breaks and leading blanks escaped.
std::string Escaped(const std::string& text) {
  g_autoptr(GKeyFile) scratch = g_key_file_new();
  g_key_file_set_string(scratch, "-", "-", Take(g_utf8_make_valid(text.c_str(), -1)).c_str());
  return Take(g_key_file_get_value(scratch, "-", "-", nullptr));
}

std::string Contents(const fs::path& path) {
  std::error_code status;
  if (!fs::exists(path, status)) return "";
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
  return {text, size};
}

}  // namespace

PresetFile PresetFile::BuiltIn() {
  PresetFile file("the built-in presets");
  file.Parse(kShippedPresets);
  return file;
}

PresetFile PresetFile::Open(const fs::path& path) {
  PresetFile file(path);
  try {
    file.Parse(Contents(path));
  } catch (const Error& error) {
    file.fault_ = error.what();
  }
  return file;
}

void PresetFile::Parse(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != std::string_view::npos) Fail("not a preset file: it is not UTF-8 text");
  editor_ = KeyFileEditor(text);
  g_autoptr(GError) error = nullptr;
  if (!g_key_file_load_from_data(keys_.get(), text.data(), text.size(), G_KEY_FILE_NONE, &error)) {
    Fail(error->message);
  }
  const std::string element = WithoutComment(Value(kHeader, "element-name"));
  if (element.empty()) {
    editor_.Set(kHeader, "element-name", kElementName);
    editor_.Set(kHeader, "version", kVersion);
  } else if (element != kElementName) {
    Fail("these presets are for " + element + ", not for " + kElementName);
  }
}

void PresetFile::RequireNoFault() const {
  if (!fault_.empty()) throw Error(Status::kBadPreset, fault_);
}

std::vector<Preset> PresetFile::List() const {
  std::vector<Preset> presets;
  for (const std::string& name : editor_.Groups()) {
    if (IsValidName(name)) presets.push_back({name, Comment(name)});
  }
  return presets;
}

bool PresetFile::Has(const std::string& name) const {
  return IsValidName(name) && editor_.Groups().contains(name);
}

std::string PresetFile::Comment(const std::string& name) const {
  if (!fault_.empty()) return "Cannot be loaded: " + fault_;
  return Take(g_key_file_get_string(keys_.get(), name.c_str(), kCommentKey, nullptr));
}

Settings PresetFile::Read(const std::string& name, Settings base) const {
  RequireNoFault();
  for (const std::string& key : Keys(name)) {
    try {
      if (HoldsSetting(key)) base.Parse(key, WithoutComment(Value(name, key)));
    } catch (const Error& error) {
      Fail("preset '" + name + "': " + error.what());
    }
  }
  return base;
}

void PresetFile::Put(const Preset& preset, const Settings& settings) {
  RequireValidName(preset.name);
  SetComment(preset);
  // An unknown key would keep the preset from loading.
  for (const std::string& key : Keys(preset.name)) {
    const auto is_key = [&key](const SettingInfo& setting) { return key == setting.name; };
    if (HoldsSetting(key) && std::ranges::none_of(AllSettings(), is_key)) {
      editor_.RemoveKey(preset.name, key);
    }
  }
  // Defaults are listed too, so that loading it on an element restores every setting.
  for (const SettingInfo& setting : AllSettings()) {
    editor_.Set(preset.name, setting.name, settings.Text(setting.id), kCommentMark);
  }
}

void PresetFile::Copy(const std::string& name, const PresetFile& source) {
  source.RequireNoFault();
  for (const std::string& key : source.Keys(name)) editor_.Set(name, key, source.Value(name, key));
}

void PresetFile::SetComment(const Preset& preset) {
  if (preset.comment.empty()) return editor_.RemoveKey(preset.name, kCommentKey);
  editor_.Set(preset.name, kCommentKey, Escaped(preset.comment));
}

void PresetFile::Rename(const std::string& from, const std::string& to) {
  RequirePreset(from);
  RequireValidName(to);
  if (to != from && Has(to)) Fail("there is already a preset '" + to + "'");
  editor_.RenameGroup(from, to);
}

void PresetFile::Remove(const std::string& name) {
  RequirePreset(name);
  editor_.RemoveGroup(name);
}

void PresetFile::Write() const {
  const std::string text = editor_.Text();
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

std::vector<std::string> PresetFile::Keys(const std::string& name) const {
  return Take(g_key_file_get_keys(keys_.get(), name.c_str(), nullptr, nullptr));
}

std::string PresetFile::Value(const std::string& name, const std::string& key) const {
  return Take(g_key_file_get_value(keys_.get(), name.c_str(), key.c_str(), nullptr));
}

void PresetFile::RequireValidName(const std::string& name) const {
  if (IsValidName(name)) return;
  Fail("'" + name +
       "' cannot name a preset: a name is UTF-8 text without brackets or a leading underscore");
}

void PresetFile::RequirePreset(const std::string& name) const {
  if (!Has(name)) Fail("there is no preset '" + name + "'");
}

void PresetFile::Fail(const std::string& cause) const {
  throw Error(Status::kBadPreset, path_.string() + ": " + cause);
}

}  // namespace quell
