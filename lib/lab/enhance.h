#pragma once

#include "lab/audio/folder.h"
#include "lab/jobs.h"
#include "quell/settings.h"

namespace quell::lab {

struct EnhanceRequest {
  std::vector<std::filesystem::path> inputs;  // files and folders, or "-"
  std::filesystem::path output;               // a folder, unless the input is one file
  std::filesystem::path plot;                 // of the first file, if not empty
  bool in_place = false;                      // whether an output may replace its own input
  bool salvage = false;  // whether a file that is cut short is cleaned as far as it goes
  // These replace what the input and the output's name imply.
  std::string format;  // an extension
  std::string codec;
  std::int64_t bit_rate = 0;  // b/s
};

struct EnhancedFile {
  std::filesystem::path input;
  std::filesystem::path output;
  int rate = 0;
  int channels = 0;
  std::size_t frames = 0;
};

// Streams files through a `Suppressor`. Returns those that were written. A request that makes no
// sense throws `std::invalid_argument`.
std::vector<EnhancedFile> Enhance(const EnhanceRequest& request, const Settings& settings,
                                  Remarks& remarks, const Progress& progress);

}  // namespace quell::lab
