#pragma once

#include <gst/gst.h>

#include <atomic>

#include "quell/suppressor.h"

namespace quell::gst {

// What the application's threads share with the streaming thread. None of it needs a lock.
struct Controls {
  static constexpr GstClockTime kDefaultInterval = 100 * GST_MSECOND;

  double FramingMs() const {
    return Suppressor::FramingMs(suppressor.settings().Get(Setting::kLatency));
  }

  // Runs `change`, which alters the suppressor's settings, and notes if it needs a new framing.
  template <typename Change>
  void ChangeSettings(Change change) {
    const double framing_before = FramingMs();
    change();
    if (FramingMs() != framing_before) framing_changed = true;
  }

  Suppressor suppressor;
  std::atomic<bool> framing_changed = false;
  std::atomic<bool> audio_level_meta = false;
  std::atomic<bool> post_messages = false;
  std::atomic<GstClockTime> interval = kDefaultInterval;
};

}  // namespace quell::gst
