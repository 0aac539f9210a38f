// What the kernels around the network share: its scale, and the way from bins to bands and back.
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

// A log ratio of powers as the network reads it: 1 is 17 dB.
HWY_INLINE V Scaled(V log_ratio) { return Between(0.25F * log_ratio, -4, 4); }

// The weighted mean of `power` in each band.
HWY_INLINE void AverageInBands(const BandTables& tables, const float* power, float* bands) {
  constexpr int kGroup = BandTables::kGroupBins;
  constexpr int kSet = BandTables::kSetBands;
  const hn::CappedTag<float, kGroup> group;
  // Each band leaves four partial sums; adding those up for a vector of bands at once is cheaper.
  HWY_ALIGN_MAX float partial[kBandSlots * kGroup];
  const float* weights = tables.weights.data();
  for (float* to = partial; const auto& [first_bins, groups] : tables.sets) {
    for (int lane = 0; lane < kGroup; lane += hn::MaxLanes(group)) {
      const auto zero = hn::Zero(group);
      hn::Vec<decltype(group)> sums[kSet] = {zero, zero, zero, zero};
      for (int k = lane; k < groups * kGroup; k += kGroup) {
        QUELL_UNROLL
        for (int i = 0; i < kSet; ++i) {
          const auto weight = hn::Load(group, weights + (k - lane) * kSet + i * kGroup + lane);
          sums[i] = hn::MulAdd(weight, hn::LoadU(group, power + first_bins[i] + k), sums[i]);
        }
      }
      for (int i = 0; i < kSet; ++i) hn::Store(sums[i], group, to + i * kGroup + lane);
    }
    weights += groups * kSet * kGroup;
    to += kSet * kGroup;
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
