#pragma once

#include <string>

#include "lab/audio/recording.h"
#include "lab/kernels.h"

namespace quell::lab {

inline constexpr double kLongestLagSeconds = 1;

// The samples by which `other` is late, or early if negative: the peak of its cross-correlation
// with the loudest seconds of `reference`. It is 0 for signals too unlike to tell.
long FindLag(Samples reference, Samples other, int rate);

// Two recordings of the same speech, cut to the time that they share.
struct AlignedPair {
  // Unequal rates throw `FileError`, and so do unequal channels unless the reference is mono.
  AlignedPair(const std::filesystem::path& reference_file, const std::filesystem::path& other_file);

  Recording reference;
  Recording other;
  double lag_ms;
  std::vector<std::string> notes;  // about the other file
};

}  // namespace quell::lab
