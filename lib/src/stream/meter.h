#pragma once

#include "gain/gain_frame.h"
#include "spectral/framing.h"

namespace quell {

// Powers are mean squares of the input, full scale being 1.
struct Levels {
  float voice_probability = 0;
  float noise_power = 0;
  float speech_power = 0;  // while someone was last speaking
};

// One channel's levels, and a voice detector for the estimators that have none.
class Meter {
 public:
  explicit Meter(const Framing& framing);

  void Reset();
  // `voice_probability` is the estimator's own, or negative.
  void Update(const GainFrame& frame, float voice_probability);
  Levels levels() const { return levels_; }

 private:
  float DetectVoice(const GainFrame& frame);

  int first_voice_bin_;
  int voice_bins_;
  float release_;
  float speech_smoothing_;
  float evidence_ = 0;
  float voiced_power_ = 0;
  float voiced_share_ = 0;
  Levels levels_;
};

}  // namespace quell
