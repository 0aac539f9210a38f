#include <glib.h>

#include <algorithm>
#include <new>
#include <vector>

#include "quell/presets.h"
#include "quell/quell.h"
#include "quell/suppressor.h"

using quell::AudioBlock;
using quell::InputBlock;
using quell::SettingInfo;
using quell::Status;

struct quell_suppressor : quell::Suppressor {};

namespace {

thread_local char last_error[1024];

constexpr quell_status ToC(Status status) { return static_cast<quell_status>(status); }
static_assert(ToC(Status::kOutOfMemory) == QUELL_OUT_OF_MEMORY);

constexpr quell_setting_type ToC(quell::SettingType type) {
  return static_cast<quell_setting_type>(type);
}
static_assert(ToC(quell::SettingType::kChoice) == QUELL_CHOICE);

constexpr quell::SampleType FromC(quell_sample_type type) {
  return static_cast<quell::SampleType>(type);
}
static_assert(FromC(QUELL_F64) == quell::SampleType::kDouble);

// The settings table in C's types.
struct SettingsTable {
  SettingsTable() {
    for (const SettingInfo& info : quell::AllSettings()) {
      std::vector<quell_choice>& own = choices.emplace_back();
      for (const auto& [name, description] : info.choices) own.push_back({name, description});
      rows.push_back({info.name, info.title, info.description, info.unit, ToC(info.type), info.min,
                      info.max, info.default_value, own.data(), own.size()});
    }
  }

  std::vector<std::vector<quell_choice>> choices;
  std::vector<quell_setting_info> rows;
};

quell_status Fail(quell_status status, const char* message) {
  g_strlcpy(last_error, message, sizeof last_error);
  return status;
}

template <typename Call>
quell_status Try(Call call) {
  try {
    call();
    return QUELL_OK;
  } catch (const quell::Error& error) {
    return Fail(ToC(error.status()), error.what());
  } catch (const std::bad_alloc&) {
    return Fail(QUELL_OUT_OF_MEMORY, quell_status_message(QUELL_OUT_OF_MEMORY));
  }
}

}  // namespace

const char* quell_version(void) { return quell::Version(); }

const char* quell_status_message(quell_status status) {
  switch (status) {
    case QUELL_OK:
      return "no error";
    case QUELL_UNKNOWN_SETTING:
      return "no setting has that name";
    case QUELL_BAD_VALUE:
      return "the value is not one that the setting takes";
    case QUELL_BAD_FORMAT:
      return "the rate, the channel count, the flags, the sample type or the block's size is wrong";
    case QUELL_NOT_CONFIGURED:
      return "the suppressor has not been configured";
    case QUELL_PARTIAL_HOP:
      return "whole hops were promised, and the block is not a multiple of the hop";
    case QUELL_BAD_PRESET:
      return "the preset could not be loaded";
    case QUELL_OUT_OF_MEMORY:
      return "out of memory";
  }
  return "unknown status";
}

const char* quell_last_error(void) { return last_error; }

quell_suppressor* quell_create(void) {
  quell_suppressor* suppressor = nullptr;
  Try([&] { suppressor = new quell_suppressor; });
  return suppressor;
}

void quell_destroy(quell_suppressor* suppressor) { delete suppressor; }

quell_status quell_set(quell_suppressor* suppressor, const char* name, double value) {
  return Try([&] { suppressor->Set(quell::Describe(name).id, value); });
}

quell_status quell_try_set(quell_suppressor* suppressor, const char* name, double value) {
  const auto settings = quell::AllSettings();
  const auto info = std::ranges::find(settings, std::string_view(name), &SettingInfo::name);
  return info != settings.end() ? ToC(suppressor->TrySet(info->id, value)) : QUELL_UNKNOWN_SETTING;
}

quell_status quell_set_text(quell_suppressor* suppressor, const char* name, const char* text) {
  return Try([&] { suppressor->Parse(name, text); });
}

quell_status quell_get(const quell_suppressor* suppressor, const char* name, double* value) {
  return Try([&] { *value = suppressor->Get(quell::Describe(name).id); });
}

const char* quell_setting_name(size_t index) {
  return index < quell::AllSettings().size() ? quell::AllSettings()[index].name : nullptr;
}

const quell_setting_info* quell_describe_setting(const char* name) {
  const quell_setting_info* row = nullptr;
  Try([&] {
    static const SettingsTable table;
    row = &table.rows[static_cast<std::size_t>(quell::Describe(name).id)];
  });
  return row;
}

quell_status quell_load_preset(quell_suppressor* suppressor, const char* name, const char* file) {
  return Try([&] { suppressor->SetAll(quell::LoadPreset(name, file != nullptr ? file : "")); });
}

quell_status quell_configure(quell_suppressor* suppressor, int rate, int channels, unsigned flags) {
  if ((flags & ~QUELL_WHOLE_HOPS) != 0) {
    return Fail(QUELL_BAD_FORMAT, "the flags must be 0 or QUELL_WHOLE_HOPS");
  }
  return Try([&] { suppressor->Configure({rate, channels, flags == QUELL_WHOLE_HOPS}); });
}

size_t quell_delay(const quell_suppressor* suppressor) { return suppressor->delay(); }
size_t quell_hop(const quell_suppressor* suppressor) { return suppressor->hop(); }

quell_status quell_process_f32(quell_suppressor* suppressor, float* samples, size_t frames) {
  return ToC(suppressor->Process(AudioBlock::Interleaved(samples, frames)));
}

quell_status quell_process_s16(quell_suppressor* suppressor, int16_t* samples, size_t frames) {
  return ToC(suppressor->Process(AudioBlock::Interleaved(samples, frames)));
}

quell_status quell_process_planar_f32(quell_suppressor* suppressor, float* const* planes,
                                      size_t frames) {
  return ToC(suppressor->Process(AudioBlock::Planar(planes, frames)));
}

quell_status quell_process_planar_s16(quell_suppressor* suppressor, int16_t* const* planes,
                                      size_t frames) {
  return ToC(suppressor->Process(AudioBlock::Planar(planes, frames)));
}

quell_status quell_process(quell_suppressor* suppressor, quell_sample_type type, const void* input,
                           void* output, size_t frames) {
  return ToC(suppressor->Process(InputBlock{FromC(type), frames, input, nullptr},
                                 AudioBlock{FromC(type), frames, output, nullptr}));
}

quell_status quell_process_planar(quell_suppressor* suppressor, quell_sample_type type,
                                  const void* const* input, void* const* output, size_t frames) {
  return ToC(suppressor->Process(InputBlock{FromC(type), frames, nullptr, input},
                                 AudioBlock{FromC(type), frames, nullptr, output}));
}

quell_status quell_drain(quell_suppressor* suppressor, quell_sample_type type, void* samples,
                         size_t frames) {
  return ToC(suppressor->Drain({FromC(type), frames, samples, nullptr}));
}

quell_status quell_drain_planar(quell_suppressor* suppressor, quell_sample_type type,
                                void* const* planes, size_t frames) {
  return ToC(suppressor->Drain({FromC(type), frames, nullptr, planes}));
}

quell_status quell_drain_f32(quell_suppressor* suppressor, float* samples, size_t frames) {
  return ToC(suppressor->Drain(AudioBlock::Interleaved(samples, frames)));
}

quell_status quell_drain_s16(quell_suppressor* suppressor, int16_t* samples, size_t frames) {
  return ToC(suppressor->Drain(AudioBlock::Interleaved(samples, frames)));
}

quell_status quell_drain_planar_f32(quell_suppressor* suppressor, float* const* planes,
                                    size_t frames) {
  return ToC(suppressor->Drain(AudioBlock::Planar(planes, frames)));
}

quell_status quell_drain_planar_s16(quell_suppressor* suppressor, int16_t* const* planes,
                                    size_t frames) {
  return ToC(suppressor->Drain(AudioBlock::Planar(planes, frames)));
}

void quell_flush(quell_suppressor* suppressor) { suppressor->Flush(); }
void quell_reset(quell_suppressor* suppressor) { suppressor->Reset(); }

quell_meters quell_get_meters(const quell_suppressor* suppressor) {
  const quell::Meters meters = suppressor->meters();
  return {meters.voice_probability, meters.noise_level, meters.snr};
}

const char* quell_meter_name(size_t index) {
  return index < quell::MeterNames().size() ? quell::MeterNames()[index] : nullptr;
}

double quell_get_meter(const quell_suppressor* suppressor, size_t index) {
  return suppressor->meter(index);
}
