#include "presets.h"

#include <exception>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "debug.h"
#include "gstnoisesuppress.h"
#include "quell/presets.h"

namespace quell::gst {
namespace {

using std::filesystem::path;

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

// Empty for GStreamer's usual places.
path PresetFile(GstPreset* element) {
  g_autofree gchar* file = nullptr;
  g_object_get(element, "preset-file", &file, nullptr);
  return file ? file : "";
}

// The one usual place that the library cannot know: see gst_preset_set_app_dir().
std::optional<path> ApplicationFile(GstPreset* element) {
  const gchar* directory = gst_preset_get_app_dir();
  if (!directory || !PresetFile(element).empty()) return std::nullopt;
  path file = directory / UserPresetFile().filename();
  return exists(file) ? std::optional(file) : std::nullopt;
}

bool Defines(const path& file, const gchar* name) {
  g_autoptr(GKeyFile) keys = g_key_file_new();
  return g_key_file_load_from_file(keys, file.c_str(), G_KEY_FILE_NONE, nullptr) &&
         g_key_file_has_group(keys, name);
}

// As in GStreamer, the application's presets yield only to the user's.
path FileToRead(GstPreset* element, const gchar* name) {
  const std::optional<path> file = ApplicationFile(element);
  if (file && Defines(*file, name) && !Defines(UserPresetFile(), name)) return *file;
  return PresetFile(element);
}

Settings SettingsOf(GstPreset* element, const gchar* name) {
  return LoadPreset(name, FileToRead(element, name));
}

std::string CommentOf(GstPreset* element, const gchar* name) {
  const path file = FileToRead(element, name);
  if (!file.empty() && !exists(file)) return "";  // before the first save
  for (const Preset& preset : ListPresets(file)) {
    if (preset.name == name) return preset.comment;
  }
  return "";
}

gchar** GetPresetNames(GstPreset* element) {
  std::set<std::string> names;
  Reporting(element, [&] {
    for (const Preset& preset : ListPresets(PresetFile(element))) names.insert(preset.name);
    if (const std::optional<path> file = ApplicationFile(element)) {
      for (const Preset& preset : ListPresets(*file)) names.insert(preset.name);
    }
  });
  gchar** list = g_new0(gchar*, names.size() + 1);
  for (gchar** entry = list; const std::string& name : names) *entry++ = g_strdup(name.c_str());
  return list;
}

gchar** GetPropertyNames(GstPreset* /*element*/) {
  gchar** list = g_new0(gchar*, kSettingCount + 1);
  for (gchar** entry = list; const SettingInfo& setting : AllSettings()) {
    *entry++ = g_strdup(setting.name);
  }
  return list;
}

gboolean Load(GstPreset* element, const gchar* name) {
  GST_INFO_OBJECT(element, "loading preset %s", name);
  return Reporting(element, [&] {
    Controls& controls = GST_NOISE_SUPPRESS(element)->controls;
    const Settings before = controls.suppressor.settings();
    const Settings after = SettingsOf(element, name);
    controls.ChangeSettings([&] { controls.suppressor.SetAll(after); });
    for (const SettingInfo& setting : AllSettings()) {
      if (after.Get(setting.id) != before.Get(setting.id)) {
        g_object_notify(G_OBJECT(element), setting.name);
      }
    }
  });
}

gboolean Save(GstPreset* element, const gchar* name) {
  return Reporting(element, [&] {
    SavePreset({name, CommentOf(element, name)},
               GST_NOISE_SUPPRESS(element)->controls.suppressor.settings(), PresetFile(element));
  });
}

gboolean Rename(GstPreset* element, const gchar* old_name, const gchar* new_name) {
  return Reporting(element, [&] {
    const path file = PresetFile(element);
    const Settings settings = SettingsOf(element, old_name);
    const std::string comment = CommentOf(element, old_name);
    DeletePreset(old_name, file);  // first, since it refuses a preset that is not the user's
    try {
      SavePreset({new_name, comment}, settings, file);
    } catch (const Error&) {
      SavePreset({old_name, comment}, settings, file);
      throw;
    }
  });
}

gboolean Delete(GstPreset* element, const gchar* name) {
  return Reporting(element, [&] { DeletePreset(name, PresetFile(element)); });
}

gboolean SetMeta(GstPreset* element, const gchar* name, const gchar* tag, const gchar* value) {
  return Reporting(element, [&] {
    if (tag != kCommentTag) {
      throw Error(Status::kBadPreset, "A preset has a comment, but no '" + std::string(tag) + "'");
    }
    SavePreset({name, value ? value : ""}, SettingsOf(element, name), PresetFile(element));
  });
}

gboolean GetMeta(GstPreset* element, const gchar* name, const gchar* tag, gchar** value) {
  *value = nullptr;
  return Reporting(element, [&] {
    const std::string comment = tag == kCommentTag ? CommentOf(element, name) : "";
    if (!comment.empty()) *value = g_strdup(comment.c_str());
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
