#pragma once

#include <glib.h>

namespace quell::gst {

// GstPreset on the library's preset files. GStreamer's own implementation would not know the
// built-in presets or `preset-file`, and silently applies the valid part of a bad preset.
void InitPresetInterface(gpointer interface, gpointer data);

}  // namespace quell::gst
