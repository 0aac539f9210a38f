#pragma once

#include <glib.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "quell/presets.h"
#include "settings/key_file_editor.h"

namespace quell {

// The contents of one GStreamer preset file. Failures throw `Error`, and name the file.
class PresetFile {
 public:
  static PresetFile BuiltIn();
  // A file that does not exist holds no presets. One that cannot be read or parsed has a `fault`:
  // it still lists the presets that it names, and reading any of them throws the fault.
  static PresetFile Open(const std::filesystem::path& path);

  const std::string& fault() const { return fault_; }
  void RequireNoFault() const;

  std::vector<Preset> List() const;
  bool Has(const std::string& name) const;
  std::string Comment(const std::string& name) const;
  // `base` with the values that the preset lists.
  Settings Read(const std::string& name, Settings base = {}) const;

  // Edits take effect in `Write`.
  void Put(const Preset& preset, const Settings& settings);
  // Copies the keys that a preset of `source` lists.
  void Copy(const std::string& name, const PresetFile& source);
  void SetComment(const Preset& preset);
  void Rename(const std::string& from, const std::string& to);
  void Remove(const std::string& name);
  // Replaces the file in one step, or leaves it as it was.
  void Write() const;

 private:
  explicit PresetFile(std::filesystem::path path) : path_(std::move(path)) {}

  void Parse(std::string_view text);
  std::vector<std::string> Keys(const std::string& name) const;
  std::string Value(const std::string& name, const std::string& key) const;
  void RequireValidName(const std::string& name) const;
  void RequirePreset(const std::string& name) const;
  [[noreturn]] void Fail(const std::string& cause) const;

  std::filesystem::path path_;
  std::string fault_;
  std::unique_ptr<GKeyFile, decltype(&g_key_file_unref)> keys_{g_key_file_new(), g_key_file_unref};
  KeyFileEditor editor_{""};
};

}  // namespace quell
