#include "estimators/table.h"

namespace quell {

EstimatorFactory MakeRegional, MakeImcra, MakeMcra, MakeMinimumStatistics, MakeMmse, MakeSppMmse;

std::span<const std::pair<Estimator, EstimatorFactory*>> NoiseEstimators() {
  static constexpr std::pair<Estimator, EstimatorFactory*> kFactories[] = {
      {Estimator::kRegional, MakeRegional}, {Estimator::kImcra, MakeImcra},
      {Estimator::kMcra, MakeMcra},         {Estimator::kMinimumStatistics, MakeMinimumStatistics},
      {Estimator::kMmse, MakeMmse},         {Estimator::kSppMmse, MakeSppMmse},
  };
  return kFactories;
}

}  // namespace quell
