#pragma once

#include <memory>

#include "simd/scratch.h"
#include "spectral/framing.h"

namespace quell {

// No power is below this, so every power can be a divisor. It is 200 dB under full scale.
inline constexpr float kPowerFloor = 1e-20F;

// One STFT frame, from DC to Nyquist.
struct Spectrum {
  static constexpr int kRows = 3;
  explicit Spectrum(Scratch& scratch)
      : real(scratch.TakeRow()), imag(scratch.TakeRow()), power(scratch.TakeRow()) {}

  Row real;
  Row imag;
  Row power;
};

struct StftTables;

// Windowed transforms of single frames. Streams with one framing share their tables and plans.
class Stft {
 public:
  static constexpr int kScratchRows = 4;

  explicit Stft(const Framing& framing);

  // Reads `Padded(length)` finite samples, of which `length` count, less their DC `offset`.
  // Returns false for digital silence, and then leaves `spectrum` alone.
  bool Analyze(const float* frame, float offset, const Spectrum& spectrum, Scratch scratch) const;
  // Adds the frame's newest `synthesis_length` samples, windowed, to `sum`, which has room for
  // `Padded(synthesis_length)`.
  void Synthesize(const Spectrum& spectrum, float* sum, Scratch scratch) const;

 private:
  std::shared_ptr<const StftTables> tables_;
};

}  // namespace quell
