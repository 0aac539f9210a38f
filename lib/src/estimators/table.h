#pragma once

#include "estimators/estimator.h"
#include "quell/settings.h"

namespace quell {

inline constexpr int kEstimatorCount = static_cast<int>(Estimator::kSppMmse) + 1;

EstimatorFactory* FactoryOf(Estimator estimator);

}  // namespace quell
