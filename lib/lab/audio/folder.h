#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lab/jobs.h"

namespace quell::lab {

// What a job over many files has to say beside its results.
struct Remarks {
  std::vector<std::string> notes;
  std::vector<std::string> errors;  // one for each file that failed
};

// `path` itself, or the audio files in and below it, sorted. Hidden files are passed over, other
// files that are not audio get a note, and a folder without audio throws `FileError`.
std::vector<std::filesystem::path> AudioFiles(const std::filesystem::path& path, Remarks& remarks);

struct FilePair {
  std::filesystem::path reference;
  std::filesystem::path other;
};

// Two files, or the files of two folders by name, whatever their extension and letter case. A
// file without a partner is an error.
std::vector<FilePair> PairFiles(const std::filesystem::path& references,
                                const std::filesystem::path& others, Remarks& remarks);

// `ParallelFor` where a `FileError` fails only its own job. Returns which jobs succeeded.
std::vector<bool> ForEachFile(std::size_t count, Remarks& remarks,
                              const std::function<void(std::size_t)>& job,
                              const Progress& progress = {});

template <typename Result>
std::vector<Result> KeepWhere(const std::vector<bool>& succeeded, std::vector<Result> results) {
  std::vector<Result> kept;
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (succeeded[index]) kept.push_back(std::move(results[index]));
  }
  return kept;
}

}  // namespace quell::lab
