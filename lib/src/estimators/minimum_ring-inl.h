// The minima of the last few subwindows: a sliding minimum without the whole history.
#if defined(QUELL_ESTIMATORS_MINIMUM_RING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef QUELL_ESTIMATORS_MINIMUM_RING_INL_H_
#undef QUELL_ESTIMATORS_MINIMUM_RING_INL_H_
#else
#define QUELL_ESTIMATORS_MINIMUM_RING_INL_H_
#endif

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class MinimumRing {
 public:
  MinimumRing(Rows& rows, int first_row, int slots)
      : rows_(rows), first_row_(first_row), slots_(slots) {}

  void Fill(const float* values) {
    for (int slot = 0; slot < slots_; ++slot) rows_.Copy(first_row_ + slot, values);
    oldest_ = 0;
  }

  // Replaces the oldest subwindow by `newest`, and writes the minimum of all to `minimum`.
  void Push(const float* newest, float* minimum) {
    rows_.Copy(first_row_ + oldest_, newest);
    oldest_ = (oldest_ + 1) % slots_;
    for (int k = 0, bins = rows_.size(); k < bins; k += kLanes) {
      V lowest = Read(newest + k);
      for (int slot = 0; slot < slots_; ++slot) {
        lowest = hn::Min(lowest, Read(rows_[first_row_ + slot] + k));
      }
      Write(lowest, minimum + k);
    }
  }

 private:
  Rows& rows_;
  int first_row_;
  int slots_;
  int oldest_ = 0;
};

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
