// Li et al. 2016, section 2.1: how the last 0.2 s of a bin fluctuate, relative to its level.
#if defined(QUELL_ESTIMATORS_REGIONAL_FEATURES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef QUELL_ESTIMATORS_REGIONAL_FEATURES_INL_H_
#undef QUELL_ESTIMATORS_REGIONAL_FEATURES_INL_H_
#else
#define QUELL_ESTIMATORS_REGIONAL_FEATURES_INL_H_
#endif

#include "estimators/regional_calibration.h"
#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// The state of all bins, in `kRows` consecutive rows.
class RegionalFeatures {
 public:
  static constexpr int kRows = kRegionalFeatures + 2;

  HWY_INLINE RegionalFeatures(Rows& rows, int first)
      : level(rows[first]),
        previous_power(rows[first + 1]),
        feature{rows[first + 2], rows[first + 3], rows[first + 4], rows[first + 5]} {}

  HWY_INLINE void Update(int k, V power, float alpha) const {
    constexpr float kMedian = 0.69F;  // of an exponential variable, over its mean
    const V before = Read(previous_power + k);
    const auto was_above = before > kMedian * Read(level + k);
    Write(power, previous_power + k);

    const V mean = SmoothInto(level + k, power, alpha);  // Eq. 2
    const V inverse = 1.0F / mean;
    const V now = power * inverse;
    const V then = before * inverse;
    const auto crossed = hn::Xor(power > kMedian * mean, was_above);
    SmoothInto(feature[0] + k, Square(now - 1.0F), alpha);                     // Eq. 3
    SmoothInto(feature[1] + k, Square(now - then), alpha);                     // Eq. 4
    SmoothInto(feature[2] + k, Square(0.5F * (now + then) - 1.0F), alpha);     // Eq. 5
    SmoothInto(feature[3] + k, hn::IfThenElseZero(crossed, Splat(1)), alpha);  // Eq. 6
  }

  float* const level;
  float* const previous_power;
  float* const feature[kRegionalFeatures];
};

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
