#include "estimators/table.h"

#include <algorithm>
#include <array>

namespace quell {

EstimatorFactory MakeLearned, MakeRegional, MakeImcra, MakeMcra, MakeMinimumStatistics, MakeMmse,
    MakeSppMmse;

namespace {

using enum Setting;

constexpr EstimatorConstant kLearned[] = {{kNoiseSmoothing, 0.02}, {kSnrSmoothing, 0.96}};
constexpr EstimatorConstant kRegional[] = {{kNoiseSmoothing, 0.8},
                                           {kSpectrumSmoothing, 0.85},
                                           {kSnrSmoothing, 0.98},
                                           {kRegionalLow, 4},
                                           {kRegionalHigh, 8}};
constexpr EstimatorConstant kImcra[] = {{kNoiseSmoothing, 0.85},
                                        {kSpectrumSmoothing, 0.9},
                                        {kSnrSmoothing, 0.92},
                                        {kImcraBias, 1.66},
                                        {kImcraThreshold, 1.67}};
constexpr EstimatorConstant kMcra[] = {
    {kNoiseSmoothing, 0.95}, {kSpectrumSmoothing, 0.8}, {kSnrSmoothing, 0.98}};
constexpr EstimatorConstant kMinimumStatistics[] = {{kSpectrumSmoothing, 0.96},
                                                    {kSnrSmoothing, 0.98}};
constexpr EstimatorConstant kMmse[] = {{kNoiseSmoothing, 0.8}, {kSnrSmoothing, 0.98}};
constexpr EstimatorConstant kSppMmse[] = {{kNoiseSmoothing, 0.8}, {kSnrSmoothing, 0.98}};

// In the order of `Estimator`.
constexpr std::array<EstimatorInfo, kEstimatorCount> kEstimators = {{
    {MakeLearned, 10, GainRule::kWiener, kLearned, 0.02},
    {MakeRegional, 16, GainRule::kLsa, kRegional},
    {MakeImcra, 8, GainRule::kLsa, kImcra},
    {MakeMcra, 8, GainRule::kLsa, kMcra},
    {MakeMinimumStatistics, 16, GainRule::kLsa, kMinimumStatistics},
    {MakeMmse, 16, GainRule::kLsa, kMmse},
    {MakeSppMmse, 16, GainRule::kLsa, kSppMmse},
}};

bool Uses(const EstimatorInfo& estimator, Setting setting) {
  return std::ranges::count(estimator.constants, setting, &EstimatorConstant::setting) > 0;
}

}  // namespace

const EstimatorInfo& Lookup(Estimator estimator) {
  return kEstimators[static_cast<std::size_t>(estimator)];
}

bool Applies(Setting setting, Estimator estimator) noexcept {
  const auto uses = [setting](const EstimatorInfo& any) { return Uses(any, setting); };
  return uses(Lookup(estimator)) || std::ranges::none_of(kEstimators, uses);
}

double ReferenceHopMs(Estimator estimator) noexcept { return Lookup(estimator).reference_hop_ms; }

}  // namespace quell
