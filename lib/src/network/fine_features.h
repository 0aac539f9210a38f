#pragma once

#include <array>
#include <complex>

#include "network/features.h"

namespace quell {

// `deep` also reads the lowest bins one by one, where harmonics are resolved. They are cut into
// strips that share their weights.
inline constexpr int kStripBins = 8;
inline constexpr int kStrips = 12;
inline constexpr int kFineBins = kStrips * kStripBins;
inline constexpr int kFineFeatures = 8;
inline constexpr int kFineInputs = kFineBins * kFineFeatures;

// The trainer runs this same class: after a change here, train again.
class FineFeatures {
 public:
  // The phase features are cosines and sines of differences: absolute phase plays no part.
  enum Feature {
    kLevel,       // log power over the recent level
    kSnr,         // log power over the tracked floor
    kAdvanceCos,  // the phase's advance over a hop, less that of the bin's centre frequency
    kAdvanceSin,
    kSlopeCos,  // the phase's slope across bins: how early or late in the frame the sound lies
    kSlopeSin,
    kAgreement,   // of the advance with the neighbours', which is 1 around a partial
    kSteadiness,  // of the advance with the last one
  };

  explicit FineFeatures(const Framing& framing);

  void Reset() { rows_.Clear(kPhaseCos); }
  // `features` has seen the same frame.
  void Update(ConstRow real, ConstRow imag, const Features& features);

  // In the order strip, feature, bin. Bins that the framing lacks are 0.
  const std::array<float, kFineInputs>& inputs() const { return inputs_; }

  // For the kernel. A complex row is two: its cosines, then its sines.
  enum StateRow { kCentreCos = 0, kPhaseCos = 2, kTurnCos = 4, kRows = 6 };

 private:
  Rows rows_;
  std::complex<float> mid_frame_slope_;
  alignas(64) std::array<float, kFineInputs> inputs_{};
};

}  // namespace quell
