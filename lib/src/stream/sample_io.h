#pragma once

#include <cstddef>

#include "quell/audio.h"
#include "simd/rows.h"

namespace quell {

// Leaves room for floats on a 16-bit scale, and keeps every product of two powers finite.
inline constexpr float kLargestSample = 65536;

// Moves frames between the caller's block and one row of floats per channel.
class SampleIo {
 public:
  // No call moves more than `most_frames`.
  SampleIo(int channels, int most_frames);

  // A float that is not finite, or far beyond full scale, becomes 0. Up to a vector of each row
  // past the new frames is overwritten with finite values.
  void Import(const InputBlock& block, std::size_t first, int frames, Rows& rows, int position);
  // Integers are rounded and saturate.
  void Export(const Rows& rows, int position, int frames, const AudioBlock& block,
              std::size_t first);
  void Clear(const AudioBlock& block) const;

 private:
  int channels_;
  Rows scratch_;  // the block as interleaved floats, and four of its channels
};

}  // namespace quell
