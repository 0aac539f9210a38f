#pragma once

#include <filesystem>
#include <vector>

namespace quell::lab {

// The main audio track of a file, in memory.
struct Recording {
  // Throws `FileError` also for a file that is cut short or damaged, for samples that are not
  // finite, and for a file too long to hold. Opus comes at `opus_rate`, or else at the rate that it
  // was made from.
  static Recording Load(const std::filesystem::path& path, int opus_rate = 0);

  std::size_t frames() const { return channels.front().size(); }
  std::vector<float> Downmix() const;

  int rate;
  std::vector<std::vector<float>> channels;
  bool is_opus = false;
};

}  // namespace quell::lab
