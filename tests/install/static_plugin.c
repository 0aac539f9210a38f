/* Succeeds if a pipeline runs on the plugin that is linked into this program. */
#include <gst/gst.h>
#include <stdlib.h>

GST_PLUGIN_STATIC_DECLARE(quell);

int main(void) {
  gst_init(NULL, NULL);
  GST_PLUGIN_STATIC_REGISTER(quell);

  g_autoptr(GstPlugin) plugin = gst_registry_find_plugin(gst_registry_get(), "quell");
  if (gst_plugin_get_filename(plugin) != NULL) return EXIT_FAILURE;
  g_print("%s\n", gst_plugin_get_license(plugin));

  g_autoptr(GstElement) pipeline =
      gst_parse_launch("audiotestsrc num-buffers=10 ! noisesuppress ! fakesink", NULL);
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS ? EXIT_SUCCESS : EXIT_FAILURE;
}
