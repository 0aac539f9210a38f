#pragma once

#include <gst/audio/gstaudiofilter.h>

#include "controls.h"
#include "stream.h"

G_BEGIN_DECLS

#define GST_TYPE_NOISE_SUPPRESS (gst_noise_suppress_get_type())
G_DECLARE_FINAL_TYPE(GstNoiseSuppress, gst_noise_suppress, GST, NOISE_SUPPRESS, GstAudioFilter)

GST_ELEMENT_REGISTER_DECLARE(noisesuppress)

G_END_DECLS

struct _GstNoiseSuppress {
  GstAudioFilter parent;

  quell::gst::Controls controls;
  quell::gst::Stream stream;
  gchar* preset_file;  // under the object lock
};
