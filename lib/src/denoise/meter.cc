#include "denoise/meter.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "denoise/meter.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// Parseval: the spectrum's two ends count half.
float MeanSquare(ConstRow power) {
  const int last = power.size() - 1;
  return (Sum(power) - (power[0] + power[last]) / 2) / static_cast<float>(last);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(MeanSquare);

namespace {

constexpr double kSpeechSeconds = 1;
// Where less of the recent past than this was voiced, the speech power fades.
constexpr float kLeastVoicedShare = 0.05F;

}  // namespace

Meter::Meter(const Framing& framing) : speech_smoothing_(framing.Decay(kSpeechSeconds)) {}

void Meter::Reset() {
  voiced_power_ = voiced_share_ = 0;
  levels_ = {};
}

void Meter::Update(ConstRow power, ConstRow noise, float voice_probability) {
  const float noise_power = HWY_DYNAMIC_DISPATCH(MeanSquare)(noise);
  const float excess = std::max(HWY_DYNAMIC_DISPATCH(MeanSquare)(power) - noise_power, 0.0F);

  const float step = 1 - speech_smoothing_;
  voiced_power_ += step * (voice_probability * excess - voiced_power_);
  voiced_share_ += step * (voice_probability - voiced_share_);
  levels_ = {voice_probability, noise_power,
             voiced_power_ / std::max(voiced_share_, kLeastVoicedShare)};
}

}  // namespace quell
#endif
