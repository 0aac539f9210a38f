#pragma once

#include <span>
#include <utility>

#include "simd/rows.h"

namespace quell {

// Hands out rows for what lives no longer than one STFT frame. They start with any content, margins
// included. It is passed by value, so the rows that a stage takes are free again when it returns.
class Scratch {
 public:
  static constexpr int Floats(int rows, int bins) { return kVectorFloats + rows * Stride(bins); }

  // `memory` is aligned like `Rows`.
  Scratch(std::span<float> memory, int bins)
      : next_(memory.data() + kVectorFloats),
        room_(static_cast<int>(memory.size()) - kVectorFloats),
        bins_(bins) {}

  Row TakeRow() { return Take(1, bins_); }
  // Two rows in one: room for the samples of a transform.
  Row TakeSamples() { return Take(2, 2 * (bins_ - 1)); }

 private:
  static constexpr int Stride(int bins) { return Padded(bins) + kVectorFloats; }

  Row Take(int rows, int size) {
    room_ -= rows * Stride(bins_);
    QUELL_CHECK(room_ >= 0);
    return {std::exchange(next_, next_ + rows * Stride(bins_)), size};
  }

  float* next_;
  int room_;
  int bins_;
};

}  // namespace quell
