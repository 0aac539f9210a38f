#pragma once

#include "simd/rows.h"
#include "spectral/framing.h"

namespace quell {

// For the classical chain: a voice is where many bins stand well above the noise.
class VoiceDetector {
 public:
  explicit VoiceDetector(const Framing& framing);

  void Reset() { evidence_ = 0; }
  // Returns the probability of a voice. `posterior` is the SNR over the noise times `noise_scale`.
  float Update(ConstRow posterior, float noise_scale);

 private:
  int first_bin_;
  int bins_;
  float release_;
  float evidence_ = 0;
};

}  // namespace quell
