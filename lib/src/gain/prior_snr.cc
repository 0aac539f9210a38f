#include "gain/prior_snr.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gain/prior_snr.cc"
#include <hwy/foreach_target.h>

#include "gain/amplitude-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

void DecisionDirectedSnr(GainFrame frame, float alpha) {
  for (int k = 0; k < frame.bins; k += kLanes) {
    const V inverse = (1 / frame.noise_scale) / Read(frame.noise + k);
    const V gamma = PosteriorSnr(Read(frame.power + k), inverse);
    Write(gamma, frame.posterior + k);
    Write(DecisionDirected(Read(frame.speech + k) * inverse, gamma, alpha), frame.prior + k);
  }
}

void AdoptSnr(GainFrame frame) {
  const float inverse_scale = 1 / frame.noise_scale;
  for (int k = 0; k < frame.bins; k += kLanes) {
    const V inverse = inverse_scale / Read(frame.noise + k);
    Write(PosteriorSnr(Read(frame.power + k), inverse), frame.posterior + k);
    Write(inverse_scale * Read(frame.prior + k), frame.prior + k);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(DecisionDirectedSnr);
HWY_EXPORT(AdoptSnr);

void DecisionDirectedSnr(GainFrame frame, float alpha) {
  HWY_DYNAMIC_DISPATCH(DecisionDirectedSnr)(frame, alpha);
}

void AdoptSnr(GainFrame frame) { HWY_DYNAMIC_DISPATCH(AdoptSnr)(frame); }

}  // namespace quell
#endif
