#include "gstnoisesuppress.h"

static gboolean plugin_init(GstPlugin* plugin) {
  return GST_ELEMENT_REGISTER(noisesuppress, plugin);
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, quell, "Noise suppression for speech",
                  plugin_init, QUELL_VERSION, QUELL_PLUGIN_LICENSE, "Quell",
                  "Unknown package origin")
