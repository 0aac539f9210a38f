#pragma once

#include "lab/audio/folder.h"
#include "lab/jobs.h"
#include "quell/settings.h"

namespace quell::lab {

struct EnhanceRequest {
  std::filesystem::path input;  // a file or a folder
  std::filesystem::path output;
  std::filesystem::path plot;  // of the first file, if not empty
  bool in_place = false;       // whether an output may replace its own input
};

struct EnhancedFile {
  std::filesystem::path input;
  std::filesystem::path output;
  int rate = 0;
  int channels = 0;
  std::size_t frames = 0;
};

// Streams files through a `Suppressor`. Returns those that were written.
std::vector<EnhancedFile> Enhance(const EnhanceRequest& request, const Settings& settings,
                                  Remarks& remarks, const Progress& progress);

}  // namespace quell::lab
