// The gain rules that need nothing but the present frame.
#include <algorithm>
#include <cmath>

#include "gain/stage.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gain/gain_rules.cc"
#include <hwy/foreach_target.h>

#include "gain/amplitude-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

HWY_INLINE void WriteSquaredGain(const GainFrame& frame, int k, V squared) {
  Write(hn::Sqrt(squared), frame.gain + k);
  Write(squared * Read(frame.power + k), frame.speech + k);
}

template <V (*kEstimatedSnr)(V, V)>
void EstimateAmplitude(GainFrame frame) {
  for (int k = 0; k < frame.bins; k += kLanes) {
    const V gamma = Read(frame.posterior + k);
    WriteSquaredGain(frame, k, kEstimatedSnr(WienerGain(Read(frame.prior + k)), gamma) / gamma);
  }
}

void Wiener(GainFrame frame) {
  for (int k = 0; k < frame.bins; k += kLanes) {
    const V gain = WienerGain(Read(frame.prior + k));
    Write(gain, frame.gain + k);
    Write(Square(gain) * Read(frame.power + k), frame.speech + k);
  }
}

// Berouti, Schwartz and Makhoul 1979: the worse the frame's SNR, the more is subtracted.
void Subtract(GainFrame frame) {
  constexpr float kSpectralFloor = 0.002F;
  const float noise = frame.noise_scale * Sum(frame.noise, frame.bins);
  const float snr_db = 10 * std::log10(Sum(frame.power, frame.bins) / noise);
  const float over_subtraction = 4 - 0.15F * std::clamp(snr_db, -5.0F, 20.0F);
  for (int k = 0; k < frame.bins; k += kLanes) {
    const V inverse = 1.0F / Read(frame.posterior + k);
    WriteSquaredGain(frame, k,
                     hn::Max(1.0F - over_subtraction * inverse, kSpectralFloor * inverse));
  }
}

void ApplyGainRule(GainRule rule, GainFrame frame) {
  switch (rule) {
    case GainRule::kStsa:
      return EstimateAmplitude<StsaSnr>(frame);
    case GainRule::kWiener:
      return Wiener(frame);
    case GainRule::kSubtraction:
      return Subtract(frame);
    default:
      return EstimateAmplitude<LsaSnr>(frame);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(ApplyGainRule);

void ApplyGainRule(GainRule rule, GainFrame frame) {
  HWY_DYNAMIC_DISPATCH(ApplyGainRule)(rule, frame);
}

}  // namespace quell
#endif
