#pragma once

#include <memory>

#include "simd/rows.h"
#include "spectral/framing.h"

namespace quell {

// No power is below this, so every power can be a divisor. It is 200 dB under full scale.
inline constexpr float kPowerFloor = 1e-20F;

// One frame's spectrum, from DC to Nyquist.
class Spectrum {
 public:
  explicit Spectrum(int bins) : rows_(3, bins) {}

  float* real() { return rows_[0]; }
  float* imag() { return rows_[1]; }
  float* power() { return rows_[2]; }
  const float* real() const { return rows_[0]; }
  const float* imag() const { return rows_[1]; }
  const float* power() const { return rows_[2]; }

 private:
  Rows rows_;
};

struct StftTables;

// Windowed transforms of single frames. Streams with one framing share their tables and plans.
class Stft {
 public:
  explicit Stft(const Framing& framing);

  // Reads `Padded(length)` finite samples, of which `length` count. Returns false for digital
  // silence, and then leaves `spectrum` as it was.
  bool Analyze(const float* frame, Spectrum& spectrum);
  // Scales each bin by its `weight`, and adds the frame's newest `synthesis_length` samples to
  // `sum`, which has room for `Padded(synthesis_length)`.
  void Synthesize(const Spectrum& spectrum, const float* weight, float* sum);

 private:
  std::shared_ptr<const StftTables> tables_;
  Rows samples_;
};

}  // namespace quell
