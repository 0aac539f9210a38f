#pragma once

#include "simd/rows.h"
#include "spectral/framing.h"

namespace quell {

// Powers are mean squares of the input, full scale being 1.
struct Levels {
  float voice_probability = 0;
  float noise_power = 0;
  float speech_power = 0;  // while someone was last speaking
};

// One channel's levels.
class Meter {
 public:
  explicit Meter(const Framing& framing);

  void Reset();
  void Update(ConstRow power, ConstRow noise, float voice_probability);
  Levels levels() const { return levels_; }

 private:
  float speech_smoothing_;
  float voiced_power_ = 0;
  float voiced_share_ = 0;
  Levels levels_;
};

}  // namespace quell
