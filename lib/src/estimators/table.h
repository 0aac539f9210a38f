#pragma once

#include <span>

#include "estimators/estimator.h"
#include "quell/settings.h"

namespace quell {

struct EstimatorConstant {
  Setting setting;
  double best;  // what 0 means, at the estimator's reference hop
};

struct EstimatorInfo {
  EstimatorFactory* make;
  double reference_hop_ms;
  GainRule gain_rule;                            // what `auto` means
  std::span<const EstimatorConstant> constants;  // those that it uses
  // Above 0 for an estimator with its own a priori SNR: the best `snr-smoothing` for that SNR.
  double own_snr_smoothing = 0;
};

inline constexpr int kEstimatorCount = static_cast<int>(Estimator::kSppMmse) + 1;

const EstimatorInfo& Lookup(Estimator estimator);

}  // namespace quell
