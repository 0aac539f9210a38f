#pragma once

#include <array>
#include <memory>

#include "estimators/learned/bands.h"
#include "simd/rows.h"
#include "spectral/framing.h"
#include "spectral/workspace.h"

namespace quell {

inline constexpr int kNetworkInputs = 2 * kBandSlots;
inline constexpr int kBinFeatures = 5;
using BinFeatures = std::array<float*, kBinFeatures>;

// What the network reads. All of it is a ratio of powers, so the input level plays no part.
// The trainer runs this same class: after a change here, train again.
class Features {
 public:
  enum Row { kSnr, kSmoothedSnr, kFloor, kRows };

  // Works in `kRows` of `rows`, from `first_row` on.
  Features(const Framing& framing, Rows& rows, int first_row);

  // The next frame is the first.
  void Reset() { frames_ = 0; }
  // Starts as if `noise` had been heard for a while.
  void StartFrom(const float* noise, const Workspace& work);
  // Returns, per bin: log power over its band's; over its tracked floor; and the latter smoothed, a
  // frame ago, and in the two neighbouring bins. Some of these lie in `work`'s spare rows.
  BinFeatures Update(const float* power, const Workspace& work);

  // Per band, its log power over the recent level; then, per band, over its own tracked floor.
  // The first half's spare slot tells the hop.
  const float* inputs() const { return bands_.inputs.data(); }
  const BandTables& tables() const { return *tables_; }

  // For the kernel.
  struct Bands {
    alignas(64) std::array<float, kNetworkInputs> inputs{};
    alignas(64) std::array<float, kBandSlots + kVectorFloats> log_power{};
    alignas(64) std::array<float, kBandSlots> floor{};
    float level = 0;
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
  Rows& rows_;
  int first_row_;
  Steps steps_;
  float hop_input_;
  float frames_ = 0;
  Bands bands_;
};

}  // namespace quell
