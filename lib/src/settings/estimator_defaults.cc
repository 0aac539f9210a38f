// Which settings each estimator uses, and what `auto` and 0 mean for it.
#include <algorithm>
#include <span>

#include "settings/tuning.h"

namespace quell {
namespace {

struct EstimatorConstant {
  Setting setting;
  double best;  // what 0 means, at the estimator's reference hop
};

struct EstimatorDefaults {
  double reference_hop_ms;
  GainRule gain_rule;                            // what `auto` means
  std::span<const EstimatorConstant> constants;  // those that it uses
  bool is_network = false;  // it has its own a priori SNR, and can tell music from noise
};

using enum Setting;

constexpr EstimatorConstant kLearned[] = {{kNoiseSmoothing, 0}, {kSnrSmoothing, 0.96}};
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
constexpr EstimatorDefaults kEstimators[] = {
    {10, GainRule::kWiener, kLearned, true},
    {16, GainRule::kLsa, kRegional},
    {8, GainRule::kLsa, kImcra},
    {8, GainRule::kLsa, kMcra},
    {16, GainRule::kLsa, kMinimumStatistics},
    {16, GainRule::kLsa, kMmse},
    {16, GainRule::kLsa, kSppMmse},
    {10, GainRule::kWiener, kLearned, true},
};

const EstimatorDefaults& DefaultsOf(Estimator estimator) {
  return kEstimators[static_cast<std::size_t>(estimator)];
}

}  // namespace

bool IsNetwork(Estimator estimator) { return DefaultsOf(estimator).is_network; }

bool Applies(Setting setting, Estimator estimator) noexcept {
  if (setting == kKeepMusic) return IsNetwork(estimator);
  const auto uses = [setting](const EstimatorDefaults& any) {
    return std::ranges::count(any.constants, setting, &EstimatorConstant::setting) > 0;
  };
  return uses(DefaultsOf(estimator)) || std::ranges::none_of(kEstimators, uses);
}

double ReferenceHopMs(Estimator estimator) noexcept {
  return DefaultsOf(estimator).reference_hop_ms;
}

Settings Settings::Resolved() const noexcept {
  Settings resolved = *this;
  const auto fill = [&](Setting setting, auto best) {
    double& value = resolved.values_[static_cast<std::size_t>(setting)];
    if (value == 0) value = static_cast<double>(best);
  };
  const EstimatorDefaults& estimator = DefaultsOf(Get<Estimator>(kEstimator));
  fill(kGainRule, estimator.gain_rule);

  // An estimator's own a priori SNR would ignore a frozen noise estimate, so `freeze` turns it off.
  const bool own_snr = estimator.is_network && !Get<bool>(kFreeze) &&
                       Get<SnrEstimator>(kSnrEstimator) == SnrEstimator::kAuto;
  if (own_snr) return resolved;  // which is best without smoothing
  fill(kSnrEstimator, SnrEstimator::kDecisionDirected);
  for (const auto& [setting, best] : estimator.constants) fill(setting, best);
  return resolved;
}

}  // namespace quell
