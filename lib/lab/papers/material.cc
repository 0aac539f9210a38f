#include "lab/papers/material.h"

#include "lab/audio/resample.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

MonoSound LoadAtPaperRate(const std::filesystem::path& file) {
  const MonoSound sound = MonoSound::Load(file);
  return {sound.name, kPaperRate, Resample(sound.samples, sound.rate, kPaperRate)};
}

}  // namespace

std::vector<MonoSound> LoadSpeech(const std::filesystem::path& folder, double seconds,
                                  Remarks& remarks) {
  std::vector<MonoSound> speech;
  for (const auto& file : AudioFiles(folder, remarks)) {
    if (seconds <= 0) break;
    speech.push_back(LoadAtPaperRate(file));
    seconds -= speech.back().seconds();
  }
  return speech;
}

MonoSound LoadNoise(const std::filesystem::path& folder, const std::string& name) {
  Remarks about_other_files;
  for (const auto& file : AudioFiles(folder, about_other_files)) {
    if (g_ascii_strncasecmp(file.filename().c_str(), name.c_str(), name.size()) == 0) {
      return LoadAtPaperRate(file);
    }
  }
  throw FileError(folder, "no file's name starts with '" + name + "'");
}

}  // namespace quell::lab
