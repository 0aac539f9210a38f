#pragma once

#include <glib.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "quell/presets.h"

namespace quell {

// The contents of one GStreamer preset file. Failures throw `Error`, and name the file.
class PresetFile {
 public:
  static PresetFile BuiltIn();
  // A file that does not exist holds no presets.
  static PresetFile Open(const std::filesystem::path& path);

  std::vector<Preset> List() const;
  bool Has(const std::string& name) const;
  Settings Read(const std::string& name) const;

  void Put(const Preset& preset, const Settings& settings);
  void Remove(const std::string& name);
  // Replaces the file in one step, or leaves it as it was.
  void Write();

 private:
  PresetFile(std::filesystem::path path, std::string_view text);

  [[noreturn]] void Fail(const std::string& cause) const;

  std::filesystem::path path_;
  std::unique_ptr<GKeyFile, decltype(&g_key_file_unref)> keys_{g_key_file_new(), g_key_file_unref};
};

}  // namespace quell
