#pragma once

#include <array>
#include <cstdint>

#include "simd/rows.h"
#include "spectral/framing.h"

namespace quell {

// The network sees the same triangular bands at every rate: 50 Hz apart up to 1.2 kHz, then a
// semitone apart up to 8 kHz, then five wide ones. One more slot makes whole vectors.
inline constexpr int kBands = 63;
inline constexpr int kBandSlots = 64;

// Above this, bins have no features of their own and follow their bands.
inline constexpr double kWidebandTopHz = 8000;

double BandCentreHz(int band);

// How one framing's bins lie in the bands. Its bins must be at most 50 Hz apart.
struct BandTables {
  explicit BandTables(const Framing& framing);

  // Bands are averaged four at a time, each over as many groups of four bins as the widest of them
  // needs. A band's weights add up to 1, or to 0 above the Nyquist frequency.
  static constexpr int kSetBands = 4;
  static constexpr int kGroupBins = 4;
  struct BandSet {
    std::array<int, kSetBands> first_bins;
    int groups;
  };
  std::array<BandSet, kBandSlots / kSetBands> sets{};
  AlignedVector<float> weights;  // in the order set, group, band, bin

  // Per bin: the band centred at or below it, and how far it is towards the next.
  AlignedVector<std::int32_t> lower_band;
  AlignedVector<float> fraction;
};

}  // namespace quell
