#pragma once

#include <memory>

#include "gain/gain_frame.h"
#include "quell/settings.h"
#include "settings/tuning.h"
#include "spectral/framing.h"

namespace quell {

// A step from noise estimate to gain. Only its factory allocates.
class GainStage {
 public:
  virtual ~GainStage() = default;
  // The next frame is the first.
  virtual void Reset() {}
  virtual void Apply(GainFrame frame, const Tuning& tuning) = 0;
};

// Writes `prior`, from `posterior`.
std::unique_ptr<GainStage> MakeCepstralSnr(const Framing& framing);

// These write `gain` and `speech`, from `prior` and `posterior`.
std::unique_ptr<GainStage> MakeOmlsa(const Framing& framing);
// For the rules that have no memory.
void ApplyGainRule(GainRule rule, GainFrame frame);

}  // namespace quell
