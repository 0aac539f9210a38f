#pragma once

#include "spectral/stft.h"

namespace quell {

// An `Stft` with memory of its own, for analysis outside the audio path.
class Periodogram {
 public:
  explicit Periodogram(const Framing& framing)
      : stft_(framing),
        memory_(Scratch::Floats(Spectrum::kRows + Stft::kScratchRows, framing.bins())),
        scratch_(memory_, framing.bins()),
        spectrum_(scratch_) {}
  Periodogram(const Periodogram&) = delete;

  // As `Stft::Analyze`, but null for digital silence. The next call overwrites the result.
  const Spectrum* Of(const float* frame) {
    return stft_.Analyze(frame, 0, spectrum_, scratch_) ? &spectrum_ : nullptr;
  }

 private:
  Stft stft_;
  AlignedVector<float> memory_;
  Scratch scratch_;
  Spectrum spectrum_;
};

}  // namespace quell
