#include "lab/search/parameters.h"

#include <algorithm>

namespace quell::lab {
namespace {

using enum Setting;

constexpr std::size_t kJeonCount = 5;
constexpr std::size_t kDefaultCount = 8;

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

Axis ParseAxis(const std::string& text, const Settings& settings) {
  const std::size_t equals = text.find('=');
  const SettingInfo& info = Describe(text.substr(0, equals));
  const auto refuse = [&](const std::string& cause) {
    return std::invalid_argument("cannot search " + text + ": " + cause);
  };
  if (info.type != SettingType::kNumber) throw refuse("it is not a number");
  if (!HasEffect(info.id, settings)) throw refuse(settings.Text(kEstimator) + " ignores it");
  if (equals == std::string::npos) {
    const Axis* usual = std::ranges::find(kUsualAxes, info.id, &Axis::setting);
    return usual != std::end(kUsualAxes) ? *usual : Axis{info.id, info.min, info.max};
  }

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
  if (settings.Get<Estimator>(kEstimator) == Estimator::kImcra) return JeonAxes();
  std::vector<Axis> axes(kUsualAxes, kUsualAxes + kDefaultCount);
  std::erase_if(axes, [&](const Axis& axis) { return !HasEffect(axis.setting, settings); });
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
