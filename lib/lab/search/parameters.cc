#include "lab/search/parameters.h"

#include <algorithm>

#include "settings/tuning.h"

namespace quell::lab {
namespace {

using enum Setting;

constexpr std::size_t kJeonCount = 5;
// Above 0, which stands for the estimator's default.
constexpr double kLeastSmoothing = 0.01;

// Other settings are searched over all their range.
constexpr Axis kUsualAxes[] = {
    {kNoiseSmoothing, 0.5, 0.99}, {kImcraBias, 0.85, 1.683},  // 1.7 times the range of a smoothing
    {kSnrSmoothing, 0.5, 0.99},   {kImcraThreshold, 0.85, 1.683}, {kSpectrumSmoothing, 0.5, 0.99},
    {kRegionalLow, 0.2, 10},      {kRegionalHigh, 1, 50},         {kNoiseOffset, -6, 8.7},
    {kMaxAttenuation, 1, 50},
};

bool HasEffect(Setting setting, const Settings& settings) {
  return Applies(setting, settings.Get<Estimator>(kEstimator));
}

// The usual range, widened to hold both the starting value and the estimator's default.
Axis UsualAxis(Setting setting, const Settings& start) {
  const SettingInfo& info = Describe(setting);
  const Axis* usual = std::ranges::find(kUsualAxes, setting, &Axis::setting);
  Axis axis = usual != std::end(kUsualAxes) ? *usual : Axis{setting, info.min, info.max};
  const bool is_smoothing = info.max < 1;
  if (is_smoothing && IsNetwork(start.Get<Estimator>(kEstimator))) axis.low = kLeastSmoothing;
  for (const Settings& settings : {start, Settings(start).Set(setting, info.default_value)}) {
    axis.low = std::min(axis.low, settings.Resolved().Get(setting));
    axis.high = std::max(axis.high, settings.Resolved().Get(setting));
  }
  return axis;
}

Axis ParseAxis(const std::string& text, const Settings& settings) {
  const std::size_t equals = text.find('=');
  const SettingInfo& info = Describe(text.substr(0, equals));
  const auto refuse = [&](const std::string& cause) {
    return std::invalid_argument("cannot search " + text + ": " + cause);
  };
  if (info.type != SettingType::kNumber) throw refuse("it is not a number");
  if (!HasEffect(info.id, settings)) throw refuse(settings.Text(kEstimator) + " ignores it");
  if (equals == std::string::npos) return UsualAxis(info.id, settings);

  const std::size_t colon = text.find(':', equals);
  if (colon == std::string::npos) throw refuse("a range is written NAME=LOW:HIGH");
  const Settings low =
      Settings(settings).Parse(info.name, text.substr(equals + 1, colon - equals - 1));
  const Settings high = Settings(settings).Parse(info.name, text.substr(colon + 1));
  if (low.Get(info.id) + 1e-6 > high.Get(info.id)) throw refuse("LOW must be below HIGH");
  if (low.Resolved().Get(info.id) != low.Get(info.id)) {
    throw refuse("0 stands for the estimator's best, so LOW must be above it");
  }
  return {info.id, low.Get(info.id), high.Get(info.id)};
}

}  // namespace

std::vector<Axis> JeonAxes() { return {kUsualAxes, kUsualAxes + kJeonCount}; }

std::vector<Axis> DefaultAxes(const Settings& settings) {
  const auto estimator = settings.Get<Estimator>(kEstimator);
  std::vector<Setting> chosen = {kNoiseOffset, kMaxAttenuation, kLowCut, kNoiseSmoothing,
                                 kSnrSmoothing};
  if (estimator == Estimator::kImcra) {
    chosen.clear();
    for (const Axis& axis : JeonAxes()) chosen.push_back(axis.setting);
  } else if (!IsNetwork(estimator)) {
    chosen = {kNoiseSmoothing, kSnrSmoothing, kSpectrumSmoothing,
              kRegionalLow,    kRegionalHigh, kNoiseOffset};
  }
  std::vector<Axis> axes;
  for (const Setting setting : chosen) {
    if (HasEffect(setting, settings)) axes.push_back(UsualAxis(setting, settings));
  }
  return axes;
}

std::vector<Axis> ParseAxes(std::span<const std::string> texts, const Settings& settings) {
  std::vector<Axis> axes;
  for (const std::string& text : texts) {
    axes.push_back(ParseAxis(text, settings));
    if (std::ranges::count(axes, axes.back().setting, &Axis::setting) > 1) {
      throw std::invalid_argument("cannot search " + text + ": it is named twice");
    }
  }
  return axes;
}

}  // namespace quell::lab
