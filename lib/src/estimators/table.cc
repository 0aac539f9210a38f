#include "estimators/table.h"

#include <algorithm>
#include <array>

namespace quell {

EstimatorFactory MakeLearned, MakeRegional, MakeImcra, MakeMcra, MakeMinimumStatistics, MakeMmse,
    MakeSppMmse;

namespace {

using enum Setting;

constexpr EstimatorConstant kLearned[] = {{kNoiseSmoothing, 0.02}, {kSnrSmoothing, 0.96}};
// Found by `quell tune`, as docs/tuning.md describes. The papers' own constants are presets.
constexpr EstimatorConstant kRegional[] = {{kNoiseSmoothing, 0.84},
                                           {kSpectrumSmoothing, 0.73},
                                           {kSnrSmoothing, 0.92},
                                           {kRegionalLow, 2.7},
                                           {kRegionalHigh, 10.5}};
constexpr EstimatorConstant kImcra[] = {{kNoiseSmoothing, 0.85},
                                        {kSpectrumSmoothing, 0.92},
                                        {kSnrSmoothing, 0.95},
                                        {kImcraBias, 1.68},
                                        {kImcraThreshold, 1.55}};
constexpr EstimatorConstant kMcra[] = {
    {kNoiseSmoothing, 0.78}, {kSpectrumSmoothing, 0.72}, {kSnrSmoothing, 0.94}};
constexpr EstimatorConstant kMinimumStatistics[] = {{kSpectrumSmoothing, 0.95},
                                                    {kSnrSmoothing, 0.95}};
constexpr EstimatorConstant kMmse[] = {{kNoiseSmoothing, 0.73}, {kSnrSmoothing, 0.93}};
constexpr EstimatorConstant kSppMmse[] = {{kNoiseSmoothing, 0.82}, {kSnrSmoothing, 0.94}};

// In the order of `Estimator`.
constexpr std::array<EstimatorInfo, kEstimatorCount> kEstimators = {{
    {MakeLearned, 10, GainRule::kWiener, kLearned, 0.15},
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
