#include "gain/stages.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gain/prior_snr.cc"
#include <hwy/foreach_target.h>

#include "gain/amplitude-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

void DecisionDirectedSnr(Powers powers, ConstRow speech, float alpha, Row prior, Row posterior) {
  for (int k = 0; k < prior.size(); k += kLanes) {
    const V inverse = (1 / powers.noise_scale) / Read(powers.noise + k);
    const V gamma = PosteriorSnr(Read(powers.noisy + k), inverse);
    Write(gamma, posterior + k);
    Write(DecisionDirected(Read(speech + k) * inverse, gamma, alpha), prior + k);
  }
}

void AdoptSnr(Powers powers, ConstRow given, Row prior, Row posterior) {
  const float inverse_scale = 1 / powers.noise_scale;
  for (int k = 0; k < prior.size(); k += kLanes) {
    const V inverse = inverse_scale / Read(powers.noise + k);
    Write(PosteriorSnr(Read(powers.noisy + k), inverse), posterior + k);
    Write(inverse_scale * Read(given + k), prior + k);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(DecisionDirectedSnr);
HWY_EXPORT(AdoptSnr);

void DecisionDirectedSnr(Powers powers, ConstRow speech, float alpha, Row prior, Row posterior) {
  HWY_DYNAMIC_DISPATCH(DecisionDirectedSnr)(powers, speech, alpha, prior, posterior);
}

void AdoptSnr(Powers powers, ConstRow given, Row prior, Row posterior) {
  HWY_DYNAMIC_DISPATCH(AdoptSnr)(powers, given, prior, posterior);
}

}  // namespace quell
#endif
