#include "stream/meter.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stream/meter.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

void SumPowers(const GainFrame& frame, float& power, float& noise) {
  power = Sum(frame.power, frame.bins);
  noise = Sum(frame.noise, frame.bins);
}

// A soft count of the bins that stand 9 dB or more above the noise, as a share of all.
float ShareAboveNoise(const float* posterior, int count, float noise_scale) {
  const float threshold = 8 / noise_scale;
  V sum = Splat(0);
  for (int k = 0; k < count; k += kLanes) {
    const V squared = Square(Read(posterior + k));
    sum = sum + Unpadded(squared / (squared + threshold * threshold), count - k);
  }
  return Total(sum) / static_cast<float>(count);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(SumPowers);
HWY_EXPORT(ShareAboveNoise);

namespace {

constexpr double kVoiceLowHz = 100;
constexpr double kVoiceHighHz = 3800;
constexpr double kReleaseSeconds = 0.03;
constexpr double kSpeechSeconds = 1;
// The share at which speech and a pause are equally likely. Gaussian noise gives 0.03.
constexpr float kEvenShare = 0.2F;
// Where less of the recent past than this was voiced, the speech power fades.
constexpr float kLeastVoicedShare = 0.05F;

}  // namespace

Meter::Meter(const Framing& framing)
    : first_voice_bin_(static_cast<int>(std::lround(kVoiceLowHz / framing.bin_hz()))),
      voice_bins_(static_cast<int>((kVoiceHighHz - kVoiceLowHz) / framing.bin_hz())),
      release_(static_cast<float>(std::exp(-framing.hop_seconds() / kReleaseSeconds))),
      speech_smoothing_(static_cast<float>(std::exp(-framing.hop_seconds() / kSpeechSeconds))) {}

void Meter::Reset() {
  evidence_ = voiced_power_ = voiced_share_ = 0;
  levels_ = {};
}

float Meter::DetectVoice(const GainFrame& frame) {
  const float share = HWY_DYNAMIC_DISPATCH(ShareAboveNoise)(frame.posterior + first_voice_bin_,
                                                            voice_bins_, frame.noise_scale);
  evidence_ = std::max(share, release_ * evidence_ + (1 - release_) * share);
  const float ratio = evidence_ / kEvenShare;
  const float odds = ratio * ratio * ratio * ratio;
  return odds / (1 + odds);
}

void Meter::Update(const GainFrame& frame, float voice_probability) {
  const float voice = voice_probability >= 0 ? voice_probability : DetectVoice(frame);
  float power = 0;
  float noise = 0;
  HWY_DYNAMIC_DISPATCH(SumPowers)(frame, power, noise);
  // Parseval: the spectrum's two ends count half.
  const auto mean_square = [last = frame.bins - 1](float sum, const float* row) {
    return (sum - (row[0] + row[last]) / 2) / static_cast<float>(last);
  };
  noise = mean_square(noise, frame.noise);
  const float excess = std::max(mean_square(power, frame.power) - noise, 0.0F);

  const float step = 1 - speech_smoothing_;
  voiced_power_ += step * (voice * excess - voiced_power_);
  voiced_share_ += step * (voice - voiced_share_);
  levels_ = {voice, noise, voiced_power_ / std::max(voiced_share_, kLeastVoicedShare)};
}

}  // namespace quell
#endif
