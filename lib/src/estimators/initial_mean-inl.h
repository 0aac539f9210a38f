// How the two MMSE trackers start: from the mean of the first frames, taken to be noise.
#if defined(QUELL_ESTIMATORS_INITIAL_MEAN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef QUELL_ESTIMATORS_INITIAL_MEAN_INL_H_
#undef QUELL_ESTIMATORS_INITIAL_MEAN_INL_H_
#else
#define QUELL_ESTIMATORS_INITIAL_MEAN_INL_H_
#endif

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class InitialMean {
 public:
  static constexpr double kSeconds = 0.08;  // five hops of 16 ms

  explicit InitialMean(int frames) : frames_(frames) {}

  void Start(bool settled) { seen_ = settled ? frames_ : 0; }

  // Returns false, and does nothing, once the mean is complete.
  bool Update(ConstRow power, float* noise) {
    if (seen_ == frames_) return false;
    ++seen_;
    const float keep = 1 - 1.0F / static_cast<float>(seen_);
    for (int k = 0; k < power.size(); k += kLanes) SmoothInto(noise + k, Read(power + k), keep);
    return true;
  }

 private:
  int frames_;
  int seen_ = 0;
};

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
