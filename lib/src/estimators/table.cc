#include "estimators/table.h"

#include <array>

namespace quell {

EstimatorFactory MakeLearned, MakeRegional, MakeImcra, MakeMcra, MakeMinimumStatistics, MakeMmse,
    MakeSppMmse;

EstimatorFactory* FactoryOf(Estimator estimator) {
  // In the order of `Estimator`.
  static constexpr std::array<EstimatorFactory*, kEstimatorCount> kFactories = {
      MakeLearned, MakeRegional, MakeImcra, MakeMcra, MakeMinimumStatistics, MakeMmse, MakeSppMmse};
  return kFactories[static_cast<std::size_t>(estimator)];
}

}  // namespace quell
