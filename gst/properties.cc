#include "properties.h"

#include <string>
#include <string_view>

#include "debug.h"
#include "gstnoisesuppress.h"
#include "quell/settings.h"

namespace quell::gst {
namespace {

enum PropertyId : guint {
  kPresetFile = 1,
  kAudioLevelMeta,
  kPostMessages,
  kInterval,
  kVoiceProbability,
  kNoiseLevel,
  kSnr,
  kFirstSetting,  // last, since the loaded library decides how many there are
};

bool IsSetting(guint id) {
  return id >= kFirstSetting && id - kFirstSetting < AllSettings().size();
}
Setting SettingOf(guint id) { return static_cast<Setting>(id - kFirstSetting); }

constexpr auto kMeter = static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
constexpr auto kMutable = static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
                                                   GST_PARAM_MUTABLE_PLAYING);
constexpr auto kControllable = static_cast<GParamFlags>(kMutable | GST_PARAM_CONTROLLABLE);

// "gain-rule" gives "GstNoiseSuppressGainRule".
std::string EnumTypeName(std::string_view setting_name) {
  std::string name = "GstNoiseSuppress";
  char previous = '-';
  for (const char letter : setting_name) {
    if (letter != '-') name += previous == '-' ? g_ascii_toupper(letter) : letter;
    previous = letter;
  }
  return name;
}

GType RegisterEnum(const SettingInfo& setting) {
  // The type keeps this array, which ends in zeros, for as long as the process lives.
  GEnumValue* values = g_new0(GEnumValue, setting.choices.size() + 1);
  for (int index = 0; const Choice& choice : setting.choices) {
    values[index] = {index, choice.description, choice.name};
    ++index;
  }
  const GType type = g_enum_register_static(EnumTypeName(setting.name).c_str(), values);
  gst_type_mark_as_plugin_api(type, static_cast<GstPluginAPIFlags>(0));
  return type;
}

GParamSpec* NewParamSpec(const SettingInfo& setting) {
  if (setting.type == SettingType::kChoice) {
    return g_param_spec_enum(setting.name, setting.title, setting.description,
                             RegisterEnum(setting), static_cast<gint>(setting.default_value),
                             kMutable);
  }
  if (setting.type == SettingType::kBoolean) {
    return g_param_spec_boolean(setting.name, setting.title, setting.description,
                                setting.default_value != 0, kControllable);
  }
  // `latency` is not controllable, since each change drains and reconfigures the stream.
  return g_param_spec_double(setting.name, setting.title, setting.description, setting.min,
                             setting.max, setting.default_value,
                             setting.id == Setting::kLatency ? kMutable : kControllable);
}

double ToNumber(const GValue* value) {
  if (G_VALUE_HOLDS_ENUM(value)) return g_value_get_enum(value);
  if (G_VALUE_HOLDS_BOOLEAN(value)) return g_value_get_boolean(value);
  return g_value_get_double(value);
}

void FromNumber(double number, GValue* value) {
  if (G_VALUE_HOLDS_ENUM(value)) {
    g_value_set_enum(value, static_cast<gint>(number));
  } else if (G_VALUE_HOLDS_BOOLEAN(value)) {
    g_value_set_boolean(value, number != 0);
  } else {
    g_value_set_double(value, number);
  }
}

void SetProperty(GObject* object, guint id, const GValue* value, GParamSpec* spec) {
  GstNoiseSuppress* self = GST_NOISE_SUPPRESS(object);
  Controls& controls = self->controls;
  if (IsSetting(id)) {
    GST_LOG_OBJECT(self, "%s = %g", spec->name, ToNumber(value));
    return controls.Set(SettingOf(id), ToNumber(value));
  }
  switch (id) {
    case kPresetFile:
      GST_OBJECT_LOCK(self);
      g_free(self->preset_file);
      self->preset_file = g_value_dup_string(value);
      GST_OBJECT_UNLOCK(self);
      break;
    case kAudioLevelMeta:
      controls.audio_level_meta = g_value_get_boolean(value);
      break;
    case kPostMessages:
      controls.post_messages = g_value_get_boolean(value);
      break;
    case kInterval:
      controls.interval = g_value_get_uint64(value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

void GetProperty(GObject* object, guint id, GValue* value, GParamSpec* spec) {
  GstNoiseSuppress* self = GST_NOISE_SUPPRESS(object);
  const Controls& controls = self->controls;
  if (IsSetting(id)) return FromNumber(controls.suppressor.Get(SettingOf(id)), value);
  switch (id) {
    case kPresetFile:
      GST_OBJECT_LOCK(self);
      g_value_set_string(value, self->preset_file);
      GST_OBJECT_UNLOCK(self);
      break;
    case kAudioLevelMeta:
      g_value_set_boolean(value, controls.audio_level_meta);
      break;
    case kPostMessages:
      g_value_set_boolean(value, controls.post_messages);
      break;
    case kInterval:
      g_value_set_uint64(value, controls.interval);
      break;
    case kVoiceProbability:
      g_value_set_double(value, controls.suppressor.meters().voice_probability);
      break;
    case kNoiseLevel:
      g_value_set_double(value, controls.suppressor.meters().noise_level);
      break;
    case kSnr:
      g_value_set_double(value, controls.suppressor.meters().snr);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

}  // namespace

void InstallProperties(GObjectClass* object_class) {
  object_class->set_property = SetProperty;
  object_class->get_property = GetProperty;
  const auto install = [object_class](guint id, GParamSpec* spec) {
    g_object_class_install_property(object_class, id, spec);
  };

  for (const SettingInfo& setting : AllSettings()) {
    install(kFirstSetting + static_cast<guint>(setting.id), NewParamSpec(setting));
  }

  install(kPresetFile,
          g_param_spec_string("preset-file", "Preset file",
                              "File to load presets from and save them to, instead of GStreamer's "
                              "usual places. Choose one with @preset=NAME",
                              nullptr, kMutable));
  install(kAudioLevelMeta,
          g_param_spec_boolean("audio-level-meta", "Audio level meta",
                               "Add the output's level and a voice flag to each buffer, as a "
                               "GstAudioLevelMeta for the RTP header extension (RFC 6464)",
                               FALSE, kMutable));
  install(kPostMessages,
          g_param_spec_boolean("post-messages", "Post messages",
                               "Post a 'noisesuppress' element message with voice-probability, "
                               "noise-level and snr for each interval",
                               FALSE, kMutable));
  install(kInterval,
          g_param_spec_uint64("interval", "Interval", "Time between messages, in nanoseconds", 1,
                              G_MAXUINT64, Controls::kDefaultInterval, kMutable));

  const Meters idle;
  install(kVoiceProbability, g_param_spec_double("voice-probability", "Voice probability",
                                                 "Meter: above 0.5, someone is speaking", 0, 1,
                                                 idle.voice_probability, kMeter));
  install(kNoiseLevel,
          g_param_spec_double("noise-level", "Noise level",
                              "Meter: the level of the noise in the input, in dBFS",
                              Meters::kFloorDb, G_MAXDOUBLE, idle.noise_level, kMeter));
  install(kSnr, g_param_spec_double("snr", "Signal-to-noise ratio",
                                    "Meter: recent speech over the noise in the input, in dB",
                                    -Meters::kMaxSnrDb, Meters::kMaxSnrDb, idle.snr, kMeter));
}

}  // namespace quell::gst
