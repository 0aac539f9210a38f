#include "presets.h"

#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "debug.h"
#include "gstnoisesuppress.h"
#include "quell/presets.h"

namespace quell::gst {
namespace {

constexpr std::string_view kCommentTag = "comment";

// GstPreset has no way to return a cause, so it goes on the bus. While a launch line is being
// parsed there is no bus yet.
template <typename Action>
gboolean Reporting(GstPreset* element, Action action) {
  try {
    action();
    return TRUE;
  } catch (const std::exception& error) {
    g_autoptr(GstBus) bus = gst_element_get_bus(GST_ELEMENT(element));
    if (bus) {
      GST_ELEMENT_WARNING(element, RESOURCE, SETTINGS, ("%s", error.what()), (nullptr));
    } else {
      g_message("%s", error.what());
    }
    return FALSE;
  }
}

PresetStore PresetsOf(GstPreset* element) {
  g_autofree gchar* file = nullptr;
  g_object_get(element, "preset-file", &file, nullptr);
  const gchar* application_folder = gst_preset_get_app_dir();
  return PresetStore(file ? file : "", application_folder ? application_folder : "");
}

Controls& ControlsOf(GstPreset* element) { return GST_NOISE_SUPPRESS(element)->controls; }

template <typename Items, typename Name>
gchar** NewNameList(const Items& items, Name name) {
  gchar** list = g_new0(gchar*, items.size() + 1);
  for (gchar** entry = list; const auto& item : items) *entry++ = g_strdup(name(item));
  return list;
}

gchar** GetPresetNames(GstPreset* element) {
  std::vector<Preset> presets;
  Reporting(element, [&] { presets = PresetsOf(element).List(); });
  return NewNameList(presets, [](const Preset& preset) { return preset.name.c_str(); });
}

gchar** GetPropertyNames(GstPreset* /*element*/) {
  return NewNameList(AllSettings(), [](const SettingInfo& setting) { return setting.name; });
}

gboolean Load(GstPreset* element, const gchar* name) {
  GST_INFO_OBJECT(element, "loading preset %s", name);
  return Reporting(element, [&] {
    Controls& controls = ControlsOf(element);
    const Settings before = controls.suppressor.settings();
    controls.LoadPreset(PresetsOf(element), name);
    for (const SettingInfo& setting : AllSettings()) {
      if (controls.suppressor.Get(setting.id) != before.Get(setting.id)) {
        g_object_notify(G_OBJECT(element), setting.name);
      }
    }
  });
}

gboolean Save(GstPreset* element, const gchar* name) {
  return Reporting(
      element, [&] { PresetsOf(element).Update(name, ControlsOf(element).suppressor.settings()); });
}

gboolean Rename(GstPreset* element, const gchar* old_name, const gchar* new_name) {
  return Reporting(element, [&] { PresetsOf(element).Rename(old_name, new_name); });
}

gboolean Delete(GstPreset* element, const gchar* name) {
  return Reporting(element, [&] { PresetsOf(element).Delete(name); });
}

gboolean SetMeta(GstPreset* element, const gchar* name, const gchar* tag, const gchar* value) {
  return Reporting(element, [&] {
    if (tag != kCommentTag) {
      throw Error(Status::kBadPreset, "A preset has a comment, but no '" + std::string(tag) + "'");
    }
    PresetsOf(element).SetComment({name, value ? value : ""});
  });
}

gboolean GetMeta(GstPreset* element, const gchar* name, const gchar* tag, gchar** value) {
  *value = nullptr;
  return Reporting(element, [&] {
    const std::string comment = PresetsOf(element).Comment(name);
    if (tag == kCommentTag && !comment.empty()) *value = g_strdup(comment.c_str());
  });
}

}  // namespace

void InitPresetInterface(gpointer interface, gpointer /*data*/) {
  auto* methods = static_cast<GstPresetInterface*>(interface);
  methods->get_preset_names = GetPresetNames;
  methods->get_property_names = GetPropertyNames;
  methods->load_preset = Load;
  methods->save_preset = Save;
  methods->rename_preset = Rename;
  methods->delete_preset = Delete;
  methods->set_meta = SetMeta;
  methods->get_meta = GetMeta;
}

}  // namespace quell::gst
