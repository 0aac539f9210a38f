#pragma once

#include <gst/gst.h>

#include <atomic>
#include <vector>

#include "quell/presets.h"
#include "quell/suppressor.h"

namespace quell::gst {

// What the application's threads share with the streaming thread.
class Controls {
 public:
  static constexpr GstClockTime kDefaultInterval = 100 * GST_MSECOND;

  Controls();

  // For a property. It never waits, since controller bindings call it on the streaming thread.
  void Set(Setting setting, double value);
  // A setting that the preset does not list gets the value last given to `Set`, so nothing stays
  // of an earlier preset.
  void LoadPreset(const PresetStore& presets, const char* name);

  // The framing that the `latency` property asks for.
  double FramingMs() const { return Suppressor::FramingMs(suppressor.Get(Setting::kLatency)); }

  Suppressor suppressor;
  std::atomic<bool> audio_level_meta = false;
  std::atomic<bool> post_messages = false;
  std::atomic<GstClockTime> interval = kDefaultInterval;

 private:
  std::atomic<double>& ApplicationValue(Setting setting) {
    return application_values_[static_cast<std::size_t>(setting)];
  }

  std::vector<std::atomic<double>> application_values_;
};

}  // namespace quell::gst
