#pragma once

#include <array>
#include <memory>

#include "network/bands.h"
#include "simd/scratch.h"
#include "spectral/framing.h"

namespace quell {

inline constexpr int kNetworkInputs = 2 * kBandSlots;
inline constexpr int kBinFeatures = 5;

// Per bin below `kWidebandTopHz`, with zeros in the padding: log power over its band's; over its
// tracked floor; and the latter smoothed, a frame ago, and in the two neighbouring bins.
using BinFeatures = std::array<ConstRow, kBinFeatures>;

// At short hops the network runs at every other one, and its outputs are held.
inline int HopsPerNetworkStep(const Framing& framing) {
  return framing.hop_seconds() < 0.006 ? 2 : 1;
}

// What the network reads. All of it is a ratio of powers, so the input level plays no part.
// The trainer runs this same class: after a change here, train again.
class Features {
 public:
  explicit Features(const Framing& framing);

  // The next frame is the first.
  void Reset();
  // Starts as if `noise` had been heard for a while.
  void StartFrom(ConstRow noise);
  void Update(ConstRow power, bool keep_music);

  // Per band, its log power over the recent level, and last the hop. Then per band, its log power
  // over its own tracked floor, and last `keep_music`.
  const std::array<float, kNetworkInputs>& inputs() const { return bands_.inputs; }
  BinFeatures bin_features() const;
  ConstRow snr() const { return bins_.View(kSnr); }
  float level() const { return bands_.level; }  // a log power
  // Added to each power, so that all far under the level read the same.
  float empty_power() const { return bands_.empty_power; }
  const BandTables& tables() const { return *tables_; }

  // For the kernel.
  enum BinRow { kPeakiness, kSnr, kSmoothedSnr, kPreviousSnr, kNeighboursSnr, kFloor, kRows };
  struct Bands {
    alignas(64) std::array<float, kNetworkInputs> inputs{};
    alignas(64) std::array<float, kBandSlots + kVectorFloats> log_power{};
    alignas(64) std::array<float, kBandSlots> floor{};
    float level = 0;
    float empty_power = 0;
  };
  // The share of the way to its input that each tracker moves in one frame.
  struct Steps {
    float level;
    float floor_rise;
    float floor_fall;
    float snr;
  };

 private:
  std::shared_ptr<const BandTables> tables_;
  Rows bins_;
  Steps steps_;
  float hop_input_;
  float frames_ = 0;
  Bands bands_;
};

}  // namespace quell
