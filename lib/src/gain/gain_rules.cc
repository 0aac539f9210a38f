// The gain rules that need nothing but the present frame.
#include <algorithm>
#include <cmath>

#include "gain/stages.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gain/gain_rules.cc"
#include <hwy/foreach_target.h>

#include "gain/amplitude-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

template <V (*kEstimatedSnr)(V, V)>
void EstimateAmplitude(ConstRow power, Snrs snrs, Row gain, Row speech) {
  for (int k = 0; k < gain.size(); k += kLanes) {
    const V gamma = Read(snrs.posterior + k);
    const V squared = kEstimatedSnr(WienerGain(Read(snrs.prior + k)), gamma) / gamma;
    Write(hn::Sqrt(squared), gain + k);
    Write(squared * Read(power + k), speech + k);
  }
}

void Wiener(ConstRow power, ConstRow prior, Row gain, Row speech) {
  for (int k = 0; k < gain.size(); k += kLanes) {
    const V wiener = WienerGain(Read(prior + k));
    Write(wiener, gain + k);
    Write(Square(wiener) * Read(power + k), speech + k);
  }
}

// Berouti, Schwartz and Makhoul 1979: the worse the frame's SNR, the more is subtracted.
void Subtract(Powers powers, ConstRow posterior, Row gain, Row speech) {
  constexpr float kSpectralFloor = 0.002F;
  const float noise = powers.noise_scale * Sum(powers.noise);
  const float snr_db = 10 * std::log10(Sum(powers.noisy) / noise);
  const float over_subtraction = 4 - 0.15F * std::clamp(snr_db, -5.0F, 20.0F);
  for (int k = 0; k < gain.size(); k += kLanes) {
    const V inverse = 1.0F / Read(posterior + k);
    const V squared = hn::Max(1.0F - over_subtraction * inverse, kSpectralFloor * inverse);
    Write(hn::Sqrt(squared), gain + k);
    Write(squared * Read(powers.noisy + k), speech + k);
  }
}

void ApplyGainRule(GainRule rule, Powers powers, Snrs snrs, Row gain, Row speech) {
  switch (rule) {
    case GainRule::kStsa:
      return EstimateAmplitude<StsaSnr>(powers.noisy, snrs, gain, speech);
    case GainRule::kWiener:
      return Wiener(powers.noisy, snrs.prior, gain, speech);
    case GainRule::kSubtraction:
      return Subtract(powers, snrs.posterior, gain, speech);
    default:
      return EstimateAmplitude<LsaSnr>(powers.noisy, snrs, gain, speech);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(ApplyGainRule);

void ApplyGainRule(GainRule rule, Powers powers, Snrs snrs, Row gain, Row speech) {
  HWY_DYNAMIC_DISPATCH(ApplyGainRule)(rule, powers, snrs, gain, speech);
}

}  // namespace quell
#endif
