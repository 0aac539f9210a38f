#include "stream/dc_offset.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stream/dc_offset.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

void SumAndPeak(const float* samples, int count, float& sum, float& peak) {
  V sums = Splat(0);
  V peaks = Splat(0);
  const auto add = [&](V values) HWY_ATTR {
    sums = sums + values;
    peaks = hn::Max(peaks, hn::Abs(values));
  };
  int n = 0;
  for (; n + kLanes <= count; n += kLanes) add(Read(samples + n));
  add(Unpadded(Read(samples + n), count - n));
  sum = Total(sums);
  peak = hn::GetLane(hn::MaxOfLanes(kFloats, peaks));
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(SumAndPeak);

// A corner at 0.6 Hz: it shifts the phase of 100 Hz by an error of -44 dB.
constexpr double kMemorySeconds = 0.25;

DcOffset::DcOffset(const Framing& framing)
    : hop_(framing.hop), least_step_(1 - framing.Decay(kMemorySeconds)) {}

void DcOffset::Update(const float* hop) {
  float sum = 0;
  float peak = 0;
  HWY_DYNAMIC_DISPATCH(SumAndPeak)(hop, hop_, sum, peak);
  if (peak == 0) return Reset();
  hops_ += 1;
  value_ += std::max(1 / hops_, least_step_) * (sum / static_cast<float>(hop_) - value_);
  // No offset exceeds the samples. Without this, a thump would leave a tail in the quiet after it.
  value_ = std::clamp(value_, -peak, peak);
}

}  // namespace quell
#endif
