/* One direction of a call: cleaned audio goes as Opus over RTP to 127.0.0.1 and is decoded there.
 * Each packet carries its level and a voice flag (RFC 6464).
 *
 *     live_call SECONDS [SOURCE]      SOURCE is part of a launch line; the microphone by default
 */
#include <gst/audio/audio.h>
#include <stdlib.h>

#define LEVEL_EXTENSION \
  "extmap-1=(string)<\"\",urn:ietf:params:rtp-hdrext:ssrc-audio-level,\"vad=on\">"

static const char kSender[] =
    "%s ! audioconvert ! audioresample ! audio/x-raw,rate=48000,channels=1 ! "
    "noisesuppress name=suppressor audio-level-meta=true ! opusenc audio-type=voice ! "
    "rtpopuspay ! application/x-rtp," LEVEL_EXTENSION " ! udpsink name=out host=127.0.0.1 port=%d";

static const char kReceiver[] =
    "udpsrc name=in address=127.0.0.1 port=0 caps=application/x-rtp,media=audio,"
    "encoding-name=OPUS,clock-rate=48000,payload=96," LEVEL_EXTENSION
    " ! rtpjitterbuffer name=jitter latency=100 ! rtpopusdepay ! opusdec name=decoder ! "
    "fakesink sync=true async=false";

typedef struct {
  gint packets;
  gint with_level;
} Counts;

static GstElement* launch(const char* description) {
  g_autoptr(GError) error = NULL;
  GstElement* pipeline = gst_parse_launch(description, &error);
  if (error) {
    g_printerr("%s\n", error->message);
    exit(EXIT_FAILURE);
  }
  return pipeline;
}

/* Both stay alive with their pipeline. */
static GstElement* find(GstElement* pipeline, const char* name) {
  g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(pipeline), name);
  return element;
}

static GstPad* find_pad(GstElement* pipeline, const char* element, const char* name) {
  g_autoptr(GstPad) pad = gst_element_get_static_pad(find(pipeline, element), name);
  return pad;
}

static GstPadProbeReturn count(GstPad* pad G_GNUC_UNUSED, GstPadProbeInfo* info, gpointer data) {
  Counts* counts = data;
  if (gst_buffer_get_audio_level_meta(GST_PAD_PROBE_INFO_BUFFER(info))) {
    g_atomic_int_inc(&counts->with_level);
  }
  g_atomic_int_inc(&counts->packets);
  return GST_PAD_PROBE_OK;
}

static double latency_ms_before(GstPad* sink_pad) {
  g_autoptr(GstQuery) query = gst_query_new_latency();
  GstClockTime latency = 0;
  if (gst_pad_peer_query(sink_pad, query)) gst_query_parse_latency(query, NULL, &latency, NULL);
  return (double)latency / GST_MSECOND;
}

/* Plays until EOS, which it sends itself after `seconds` of audio. */
static void talk(GstElement* sender, double seconds) {
  g_autoptr(GstBus) bus = gst_element_get_bus(sender);
  gst_element_set_state(sender, GST_STATE_PLAYING);
  for (gboolean hung_up = FALSE;;) {
    gint64 position = 0;
    gst_element_query_position(sender, GST_FORMAT_TIME, &position);
    if (!hung_up && position >= seconds * GST_SECOND) {
      hung_up = gst_element_send_event(sender, gst_event_new_eos());
    }
    g_autoptr(GstMessage) message = gst_bus_timed_pop(bus, 100 * GST_MSECOND);
    if (!message) continue;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS) return;
    /* Posted when the element gets its caps, and when its latency property changes. */
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_LATENCY) {
      gst_bin_recalculate_latency(GST_BIN(sender));
    }
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
      g_printerr("%s\n", gst_structure_to_string(gst_message_get_structure(message)));
      exit(EXIT_FAILURE);
    }
  }
}

static guint64 jitter_statistic(GstElement* receiver, const char* name) {
  g_autoptr(GstStructure) statistics = NULL;
  guint64 value = 0;
  g_object_get(find(receiver, "jitter"), "stats", &statistics, NULL);
  gst_structure_get_uint64(statistics, name, &value);
  return value;
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  const double seconds = argc > 1 ? g_ascii_strtod(argv[1], NULL) : 0;
  if (seconds <= 0) {
    g_printerr("usage: live_call SECONDS [SOURCE]\n");
    return EXIT_FAILURE;
  }

  Counts received = {0, 0};
  g_autoptr(GstElement) receiver = launch(kReceiver);
  gst_pad_add_probe(find_pad(receiver, "decoder", "sink"), GST_PAD_PROBE_TYPE_BUFFER, count,
                    &received, NULL);
  gst_element_set_state(receiver, GST_STATE_PLAYING);
  gint port = 0;
  g_object_get(find(receiver, "in"), "port", &port, NULL);

  Counts sent = {0, 0};
  g_autofree gchar* description =
      g_strdup_printf(kSender, argc > 2 ? argv[2] : "autoaudiosrc", port);
  g_autoptr(GstElement) sender = launch(description);
  gst_pad_add_probe(find_pad(sender, "out", "sink"), GST_PAD_PROBE_TYPE_BUFFER, count, &sent, NULL);
  talk(sender, seconds);
  for (int wait = 0; wait < 500 && g_atomic_int_get(&received.packets) < sent.packets; ++wait) {
    g_usleep(10 * G_TIME_SPAN_MILLISECOND);
  }

  g_print("latency in ms: %.1f from the source, %.1f with noisesuppress, %.1f with the encoder\n",
          latency_ms_before(find_pad(sender, "suppressor", "sink")),
          latency_ms_before(GST_PAD_PEER(find_pad(sender, "suppressor", "src"))),
          latency_ms_before(find_pad(sender, "out", "sink")));
  const int late = (int)jitter_statistic(receiver, "num-late");
  const int lost = (int)jitter_statistic(receiver, "num-lost");
  gst_element_set_state(sender, GST_STATE_NULL);
  gst_element_set_state(receiver, GST_STATE_NULL);
  g_print("packets: %d sent, %d received, %d with their level, %d late, %d lost\n", sent.packets,
          received.packets, received.with_level, late, lost);
  return EXIT_SUCCESS;
}
