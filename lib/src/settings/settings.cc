#include "quell/settings.h"

#include <glib.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "estimators/table.h"
#include "settings/allowed_values.h"

namespace quell {
namespace {

std::string NumberText(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

[[noreturn]] void Refuse(const SettingInfo& info, std::string_view value) {
  const char* kind = info.type == SettingType::kNumber   ? "a number from "
                     : info.type == SettingType::kChoice ? "one of "
                                                         : "";
  throw Error(Status::kBadValue, std::string(info.name) + " must be " + kind + AllowedValues(info) +
                                     ", not '" + std::string(value) + "'");
}

double ParseValue(const SettingInfo& info, const std::string& text) {
  const auto is = [&](const char* word) { return g_ascii_strcasecmp(text.c_str(), word) == 0; };
  if (info.type == SettingType::kBoolean && (is("true") || is("yes"))) return 1;
  if (info.type == SettingType::kBoolean && (is("false") || is("no"))) return 0;
  for (std::size_t index = 0; index < info.choices.size(); ++index) {
    if (is(info.choices[index].name)) return static_cast<double>(index);
  }
  char* end = nullptr;
  const double value = g_ascii_strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0') Refuse(info, text);
  return value;
}

}  // namespace

std::string AllowedValues(const SettingInfo& info) {
  if (info.type == SettingType::kBoolean) return "true or false";
  if (info.type == SettingType::kNumber) {
    return NumberText(info.min) + " to " + NumberText(info.max) + (*info.unit != '\0' ? " " : "") +
           info.unit;
  }
  std::string names;
  for (const Choice& choice : info.choices) (names += names.empty() ? "" : ", ") += choice.name;
  return names;
}

Settings::Settings() noexcept {
  std::ranges::transform(AllSettings(), values_.begin(), &SettingInfo::default_value);
}

Settings& Settings::SetNumber(Setting setting, double value) {
  const SettingInfo& info = Describe(setting);
  const bool in_range = value >= info.min && value <= info.max;
  if (!in_range || (info.type != SettingType::kNumber && value != std::floor(value))) {
    Refuse(info, NumberText(value));
  }
  values_[static_cast<std::size_t>(setting)] = value;
  return *this;
}

Settings& Settings::Parse(std::string_view name, std::string_view text) {
  const SettingInfo& info = Describe(name);
  return SetNumber(info.id, ParseValue(info, std::string(text)));
}

std::string Settings::Text(Setting setting) const {
  const SettingInfo& info = Describe(setting);
  if (info.type == SettingType::kBoolean) return Get<bool>(setting) ? "true" : "false";
  if (info.type == SettingType::kChoice) return info.choices[Get<std::size_t>(setting)].name;
  return NumberText(Get(setting));
}

Settings Settings::Resolved() const noexcept {
  Settings resolved = *this;
  const auto fill = [&](Setting setting, auto best) {
    double& value = resolved.values_[static_cast<std::size_t>(setting)];
    if (value == 0) value = static_cast<double>(best);
  };
  const EstimatorInfo& estimator = Lookup(Get<Estimator>(Setting::kEstimator));
  fill(Setting::kGainRule, estimator.gain_rule);

  // An estimator's own a priori SNR ignores a frozen noise estimate, so it gives way then.
  const bool own_snr = estimator.own_snr_smoothing > 0 && !Get<bool>(Setting::kFreeze) &&
                       Get<SnrEstimator>(Setting::kSnrEstimator) == SnrEstimator::kAuto;
  if (own_snr) {
    fill(Setting::kSnrSmoothing, estimator.own_snr_smoothing);
  } else {
    fill(Setting::kSnrEstimator, SnrEstimator::kDecisionDirected);
  }
  for (const auto& [setting, best] : estimator.constants) fill(setting, best);
  return resolved;
}

}  // namespace quell
