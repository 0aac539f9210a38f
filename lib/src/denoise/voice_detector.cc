#include "denoise/voice_detector.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "denoise/voice_detector.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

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

HWY_EXPORT(ShareAboveNoise);

namespace {

constexpr double kLowHz = 100;
constexpr double kHighHz = 3800;
constexpr double kReleaseSeconds = 0.03;
// The share at which speech and a pause are equally likely. Gaussian noise gives 0.03.
constexpr float kEvenShare = 0.2F;

}  // namespace

VoiceDetector::VoiceDetector(const Framing& framing)
    : first_bin_(static_cast<int>(std::lround(kLowHz / framing.bin_hz()))),
      bins_(static_cast<int>((kHighHz - kLowHz) / framing.bin_hz())),
      release_(framing.Decay(kReleaseSeconds)) {}

float VoiceDetector::Update(ConstRow posterior, float noise_scale) {
  QUELL_CHECK(first_bin_ + bins_ <= posterior.size());
  const float share =
      HWY_DYNAMIC_DISPATCH(ShareAboveNoise)(posterior + first_bin_, bins_, noise_scale);
  evidence_ = std::max(share, release_ * evidence_ + (1 - release_) * share);
  const float ratio = evidence_ / kEvenShare;
  const float odds = ratio * ratio * ratio * ratio;
  return odds / (1 + odds);
}

}  // namespace quell
#endif
