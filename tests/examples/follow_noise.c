/* Reads the element's messages and changes a property while it plays: the louder the room, the
 * stronger the suppression, so that the noise ends up at one level.
 *
 *     follow_noise [SOURCE]      SOURCE is part of a launch line; the microphone by default
 */
#include <gst/gst.h>
#include <stdlib.h>

static const double kWantedNoiseDb = -60;

static void follow_noise(GstElement* suppressor, const GstStructure* meters) {
  GstClockTime time = 0;
  double noise = 0;
  double voice = 0;
  gst_structure_get_clock_time(meters, "running-time", &time);
  gst_structure_get_double(meters, "noise-level", &noise);
  gst_structure_get_double(meters, "voice-probability", &voice);

  g_object_set(suppressor, "max-attenuation", CLAMP(noise - kWantedNoiseDb, 0, 40), NULL);

  double attenuation = 0;
  g_object_get(suppressor, "max-attenuation", &attenuation, NULL);
  g_print("%.1f s: noise %.1f dBFS, attenuation %.1f dB, %s\n", (double)time / GST_SECOND, noise,
          attenuation, voice > 0.5 ? "speech" : "pause");
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  g_autofree gchar* description =
      g_strdup_printf("%s ! noisesuppress name=suppressor post-messages=true ! fakesink",
                      argc > 1 ? argv[1] : "autoaudiosrc");
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, &error);
  if (error) {
    g_printerr("%s\n", error->message);
    return EXIT_FAILURE;
  }
  g_autoptr(GstElement) suppressor = gst_bin_get_by_name(GST_BIN(pipeline), "suppressor");
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  while (!error) {
    g_autoptr(GstMessage) message = gst_bus_timed_pop(bus, GST_CLOCK_TIME_NONE);
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS) break;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
      gst_message_parse_error(message, &error, NULL);
      g_printerr("%s\n", error->message);
    } else if (gst_message_has_name(message, "noisesuppress")) {
      follow_noise(suppressor, gst_message_get_structure(message));
    }
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
