#pragma once

#include <cstddef>

#include "quell/audio.h"
#include "simd/rows.h"

namespace quell {

// Moves frames between the caller's block and one row of floats per channel.
class SampleIo {
 public:
  // No call moves more than `most_frames`.
  SampleIo(int channels, int most_frames);

  // A float that is not finite, or far beyond full scale, becomes 0.
  void Import(const AudioBlock& block, std::size_t first, int frames, Rows& rows, int position);
  // Integers are rounded and saturate.
  void Export(const Rows& rows, int position, int frames, const AudioBlock& block,
              std::size_t first);
  void Clear(const AudioBlock& block) const;

 private:
  int channels_;
  AlignedVector<float> interleaved_;
};

}  // namespace quell
