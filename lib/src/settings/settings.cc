#include "quell/settings.h"

#include <glib.h>

#include <algorithm>
#include <charconv>
#include <cmath>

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

Status CheckValue(Setting setting, SettingValue value) noexcept {
  if (static_cast<std::size_t>(setting) >= AllSettings().size()) return Status::kUnknownSetting;
  const SettingInfo& info = Describe(setting);
  const double number = value.number;
  const bool allowed = value.choice_of.value_or(setting) == setting && number >= info.min &&
                       number <= info.max &&
                       (info.type == SettingType::kNumber || number == std::floor(number));
  return allowed ? Status::kOk : Status::kBadValue;
}

void RequireAllowed(Setting setting, SettingValue value) {
  const Status status = CheckValue(setting, value);
  if (status == Status::kOk) return;
  if (status == Status::kUnknownSetting) {
    throw Error(status, "there is no setting number " + std::to_string(static_cast<int>(setting)));
  }
  if (value.choice_of && value.choice_of != setting) {
    throw Error(status, std::string(Describe(setting).name) + " does not take a choice of " +
                            Describe(*value.choice_of).name);
  }
  Refuse(Describe(setting), NumberText(value.number));
}

Settings::Settings() noexcept {
  std::ranges::transform(AllSettings(), values_.begin(), &SettingInfo::default_value);
}

Settings& Settings::Set(Setting setting, SettingValue value) {
  RequireAllowed(setting, value);
  values_[static_cast<std::size_t>(setting)] = value.number;
  return *this;
}

Settings& Settings::Parse(std::string_view name, std::string_view text) {
  const SettingInfo& info = Describe(name);
  return Set(info.id, ParseValue(info, std::string(text)));
}

std::string Settings::Text(Setting setting) const {
  const SettingInfo& info = Describe(setting);
  if (info.type == SettingType::kBoolean) return Get<bool>(setting) ? "true" : "false";
  if (info.type == SettingType::kChoice) return info.choices[Get<std::size_t>(setting)].name;
  return NumberText(Get(setting));
}

}  // namespace quell
