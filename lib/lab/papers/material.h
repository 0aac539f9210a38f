#pragma once

#include "lab/audio/mixer.h"

namespace quell::lab {

// Both papers work at this rate, with these SNRs.
inline constexpr int kPaperRate = 16000;
inline constexpr double kPaperSnrsDb[] = {0, 5, 10, 15};

// The files of a folder in order, until there are that many seconds.
std::vector<MonoSound> LoadSpeech(const std::filesystem::path& folder, double seconds,
                                  Remarks& remarks);
// The first file whose name starts with `name`, in any letter case.
MonoSound LoadNoise(const std::filesystem::path& folder, const std::string& name);

}  // namespace quell::lab
