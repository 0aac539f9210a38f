#pragma once

#include <span>
#include <utility>

#include "estimators/estimator.h"
#include "quell/settings.h"

namespace quell {

// The classical estimators, each with its factory.
std::span<const std::pair<Estimator, EstimatorFactory*>> NoiseEstimators();

}  // namespace quell
