#include "ports.h"

#include <algorithm>
#include <cmath>

namespace quell::ladspa {
namespace {

LADSPA_PortRangeHint HintFor(const SettingInfo& setting) {
  if (setting.type == SettingType::kBoolean) {
    const int initial = setting.default_value != 0 ? LADSPA_HINT_DEFAULT_1 : LADSPA_HINT_DEFAULT_0;
    return {LADSPA_HINT_TOGGLED | initial, 0, 1};
  }
  const int kind = LADSPA_HINT_BOUNDED_BELOW | LADSPA_HINT_BOUNDED_ABOVE |
                   (setting.type == SettingType::kChoice ? LADSPA_HINT_INTEGER : 0);
  const auto min = static_cast<LADSPA_Data>(setting.min);
  if (setting.default_value == setting.min) {
    return {kind | LADSPA_HINT_DEFAULT_MINIMUM, min, static_cast<LADSPA_Data>(setting.max)};
  }
  // LADSPA has no field for a default, only fixed places in the range. So the range is chosen to
  // have the default at its "low" place, a quarter of the way up.
  return {kind | LADSPA_HINT_DEFAULT_LOW, min,
          static_cast<LADSPA_Data>(setting.min + 4 * (setting.default_value - setting.min))};
}

}  // namespace

Ports::Ports(int channels) {
  const auto add = [this](const char* name, LADSPA_PortDescriptor descriptor,
                          LADSPA_PortRangeHint hint = {}) {
    names.push_back(name);
    descriptors.push_back(descriptor);
    hints.push_back(hint);
  };
  const auto add_audio = [&](int direction, const char* mono, const char* left, const char* right) {
    add(channels == 1 ? mono : left, LADSPA_PORT_AUDIO | direction);
    if (channels == 2) add(right, LADSPA_PORT_AUDIO | direction);
  };
  add_audio(LADSPA_PORT_INPUT, "in", "in-left", "in-right");
  add_audio(LADSPA_PORT_OUTPUT, "out", "out-left", "out-right");
  // Some hosts refuse a control port without a default, even an output.
  add("latency", LADSPA_PORT_CONTROL | LADSPA_PORT_OUTPUT, {LADSPA_HINT_DEFAULT_0, 0, 0});
  for (const Setting control : kControls) {
    const SettingInfo& setting = Describe(control);
    add(setting.name, LADSPA_PORT_CONTROL | LADSPA_PORT_INPUT, HintFor(setting));
  }
}

double SettingFromPort(Setting setting, LADSPA_Data value) {
  const SettingInfo& info = Describe(setting);
  if (std::isnan(value)) return info.default_value;
  if (info.type == SettingType::kBoolean) return value > 0 ? 1 : 0;
  const double number = std::clamp<double>(value, info.min, info.max);
  return info.type == SettingType::kChoice ? std::round(number) : number;
}

}  // namespace quell::ladspa
