#include "controls.h"

namespace quell::gst {

Controls::Controls() : application_values_(AllSettings().size()) {
  for (const SettingInfo& setting : AllSettings()) {
    ApplicationValue(setting.id) = setting.default_value;
  }
}

void Controls::Set(Setting setting, double value) {
  ApplicationValue(setting) = value;
  suppressor.TrySet(setting, value);  // GObject has checked it against the table's range
}

void Controls::LoadPreset(const PresetStore& presets, const char* name) {
  Settings base;
  for (const SettingInfo& setting : AllSettings()) {
    base.Set(setting.id, ApplicationValue(setting.id).load());
  }
  suppressor.SetAll(presets.Load(name, base));

  // `SetAll` may have undone what another thread set meanwhile.
  for (const SettingInfo& setting : AllSettings()) {
    for (double applied = base.Get(setting.id); applied != ApplicationValue(setting.id);) {
      applied = ApplicationValue(setting.id);
      suppressor.TrySet(setting.id, applied);
    }
  }
}

}  // namespace quell::gst
