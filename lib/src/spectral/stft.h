#pragma once

#include <memory>

#include "spectral/framing.h"
#include "spectral/workspace.h"

namespace quell {

// No power is below this, so every power can be a divisor. It is 200 dB under full scale.
inline constexpr float kPowerFloor = 1e-20F;

struct StftTables;

// Windowed transforms of single frames. Streams with one framing share their tables and plans.
class Stft {
 public:
  explicit Stft(const Framing& framing);

  // Reads `Padded(length)` finite samples, of which `length` count, and writes `real`, `imag` and
  // `power` from DC to Nyquist. Returns false for digital silence, and then leaves them alone.
  bool Analyze(const float* frame, const Workspace& work) const;
  // Scales each bin of `real` and `imag` by its `weight`, and adds the frame's newest
  // `synthesis_length` samples to `sum`, which has room for `Padded(synthesis_length)`.
  void Synthesize(const Workspace& work, const float* weight, float* sum) const;

 private:
  std::shared_ptr<const StftTables> tables_;
};

}  // namespace quell
