#pragma once

#include <array>
#include <memory>

#include "spectral/framing.h"

namespace quell {

// Normalised variance, differential variance, average variance, and median crossing rate.
inline constexpr int kRegionalFeatures = 4;

struct FeatureStatistics {
  std::array<float, kRegionalFeatures> mean;
  std::array<float, kRegionalFeatures> variance;
};

// What the regional features read on white noise: the mean vector and the diagonal of Sigma in
// Li et al.'s Eq. 7. They depend on window, overlap and alpha_x, so they are measured, as the
// authors did, on a few seconds of seeded noise. That takes about 1 ms, once per window shape.
class RegionalCalibration {
 public:
  static std::shared_ptr<const RegionalCalibration> For(const Framing& framing);
  explicit RegionalCalibration(const Framing& framing);

  // `alpha` is alpha_x at the stream's hop.
  FeatureStatistics At(float alpha) const;

  // alpha_x is measured at 1 - 2^(-(i + 1) / 2), from 0.29 to 0.98.
  static constexpr int kSteps = 11;

 private:
  std::array<FeatureStatistics, kSteps> measured_{};
};

}  // namespace quell
