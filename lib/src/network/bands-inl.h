// From bins to bands and back.
#if defined(QUELL_NETWORK_BANDS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef QUELL_NETWORK_BANDS_INL_H_
#undef QUELL_NETWORK_BANDS_INL_H_
#else
#define QUELL_NETWORK_BANDS_INL_H_
#endif

#include "network/bands.h"
#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// The weighted mean of `power` in each band.
HWY_INLINE void AverageInBands(const BandTables& tables, const float* power, float* bands) {
  constexpr int kGroup = BandTables::kWeightGroup;
  const hn::CappedTag<float, kGroup> group;
  // Each band leaves four partial sums; adding those up for a vector of bands at once is cheaper.
  HWY_ALIGN_MAX float partial[kBandSlots * kGroup];
  const float* weight = tables.weights.data();
  for (int band = 0; band < kBandSlots; ++band) {
    const auto [first_bin, groups] = tables.spans[band];
    const int count = groups * kGroup;
    for (int lane = 0; lane < kGroup; lane += hn::MaxLanes(group)) {
      auto sum = hn::Zero(group);
      for (int i = lane; i < count; i += kGroup) {
        sum = hn::MulAdd(hn::Load(group, weight + i), hn::LoadU(group, power + first_bin + i), sum);
      }
      hn::Store(sum, group, partial + band * kGroup + lane);
    }
    weight += count;
  }
  for (int band = 0; band < kBandSlots; band += kLanes) {
    V a;
    V b;
    V c;
    V d;
    hn::LoadInterleaved4(kFloats, partial + band * kGroup, a, b, c, d);
    Write((a + b) + (c + d), bands + band);
  }
}

// Interpolates band values for one vector of bins. The band rises by at most one per bin, so one
// load covers the vector, and a shuffle does the work of a gather.
class BandsToBins {
 public:
  HWY_INLINE BandsToBins(const BandTables& tables, int k)
      : first_(tables.lower_band[k]),
        offsets_(hn::IndicesFromVec(
            kFloats, hn::Load(Ints(), tables.lower_band.data() + k) - hn::Set(Ints(), first_))),
        fraction_(Read(tables.fraction.data() + k)) {}

  // Reads up to a vector past the last band.
  HWY_INLINE V operator()(const float* bands) const {
    const V lower = hn::TableLookupLanes(Read(bands + first_), offsets_);
    const V upper = hn::TableLookupLanes(Read(bands + first_ + 1), offsets_);
    return hn::MulAdd(fraction_, upper - lower, lower);
  }

 private:
  using Ints = hn::RebindToSigned<Floats>;

  int first_;
  decltype(hn::IndicesFromVec(kFloats, hn::Zero(Ints()))) offsets_;
  V fraction_;
};

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
