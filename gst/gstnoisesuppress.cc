/**
 * SECTION:element-noisesuppress
 * @title: noisesuppress
 *
 * Removes background noise from speech. As many samples come out as go in, under the same
 * timestamps; the time for which they are held is reported as latency.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 filesrc location=noisy.wav ! wavparse ! noisesuppress ! wavenc ! \
 *     filesink location=clean.wav
 * gst-launch-1.0 autoaudiosrc ! noisesuppress max-attenuation=12 latency=8 ! autoaudiosink
 * ]|
 */

#include "gstnoisesuppress.h"

#include <exception>
#include <memory>
#include <utility>

#include "debug.h"
#include "presets.h"
#include "properties.h"
#include "sample_bridge.h"

GST_DEBUG_CATEGORY(gst_noise_suppress_debug);

G_DEFINE_TYPE_WITH_CODE(GstNoiseSuppress, gst_noise_suppress, GST_TYPE_AUDIO_FILTER,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_PRESET, quell::gst::InitPresetInterface))
GST_ELEMENT_REGISTER_DEFINE(noisesuppress, "noisesuppress", GST_RANK_NONE, GST_TYPE_NOISE_SUPPRESS)

namespace {

using quell::gst::BufferPtr;
using quell::gst::Stream;

GstBaseTransformClass* ParentClass() {
  return GST_BASE_TRANSFORM_CLASS(gst_noise_suppress_parent_class);
}

Stream& StreamOf(gpointer element) { return GST_NOISE_SUPPRESS(element)->stream; }

// No exception may unwind through GStreamer's C frames.
template <typename Step>
GstFlowReturn PostingErrors(gpointer element, Step step) {
  try {
    return step(StreamOf(element));
  } catch (const std::exception& error) {
    GST_ELEMENT_ERROR(element, STREAM, FAILED, ("%s", error.what()), (nullptr));
    return GST_FLOW_ERROR;
  }
}

// The source pad still has the old caps here, so the held audio is drained in the old format.
gboolean Setup(GstAudioFilter* filter, const GstAudioInfo* info) {
  return PostingErrors(filter, [info](Stream& stream) {
           stream.Finish();
           stream.SetFormat(*info);
           return GST_FLOW_OK;
         }) == GST_FLOW_OK;
}

gboolean Stop(GstBaseTransform* transform) {
  StreamOf(transform).Stop();
  return TRUE;
}

// `is_discont` is of no use: it stays set until the base class itself pushes a buffer.
GstFlowReturn SubmitInputBuffer(GstBaseTransform* transform, gboolean is_discont,
                                GstBuffer* buffer) {
  if (!GST_AUDIO_INFO_IS_VALID(GST_AUDIO_FILTER_INFO(transform))) {
    gst_buffer_unref(buffer);  // GstAudioFilter refuses it too, but leaks it
    return GST_FLOW_NOT_NEGOTIATED;
  }
  const bool flagged = GST_BUFFER_IS_DISCONT(buffer);
  const GstFlowReturn flow = ParentClass()->submit_input_buffer(transform, is_discont, buffer);
  const bool dropped_by_qos = flow == GST_BASE_TRANSFORM_FLOW_DROPPED;
  if ((flagged && flow == GST_FLOW_OK) || dropped_by_qos) {
    return PostingErrors(transform, [](Stream& stream) { return stream.MarkDiscontinuity(); });
  }
  return flow;
}

// The stream pushes its own output. The base class would put the input's DISCONT on whichever
// buffer it is handed next, and that may be other audio.
GstFlowReturn GenerateOutput(GstBaseTransform* transform, GstBuffer** /*output*/) {
  BufferPtr input(std::exchange(transform->queued_buf, nullptr));
  if (!input) return GST_FLOW_OK;  // outside the segment
  return PostingErrors(transform,
                       [&input](Stream& stream) { return stream.Process(std::move(input)); });
}

gboolean SinkEvent(GstBaseTransform* transform, GstEvent* event) {
  switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_STREAM_START:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_GAP:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_EOS:
      // The event is forwarded even if the drain fails; the next buffer returns a lasting error.
      PostingErrors(transform, [](Stream& stream) { return stream.Finish(); });
      break;
    case GST_EVENT_FLUSH_STOP:
      StreamOf(transform).Flush();
      break;
    default:
      break;
  }
  return ParentClass()->sink_event(transform, event);
}

void AddOwnLatency(GstBaseTransform* transform, GstQuery* query) {
  gboolean live = FALSE;
  GstClockTime min = 0;
  GstClockTime max = 0;
  gst_query_parse_latency(query, &live, &min, &max);
  const GstClockTime own = StreamOf(transform).Latency();
  GST_DEBUG_OBJECT(transform, "adding %" GST_TIME_FORMAT " of latency", GST_TIME_ARGS(own));
  gst_query_set_latency(query, live, min + own, GST_CLOCK_TIME_IS_VALID(max) ? max + own : max);
}

gboolean Query(GstBaseTransform* transform, GstPadDirection direction, GstQuery* query) {
  if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_SCHEDULING) {
    // Each sample depends on those before it, so pull mode is not possible.
    gst_query_add_scheduling_mode(query, GST_PAD_MODE_PUSH);
    return TRUE;
  }
  if (!ParentClass()->query(transform, direction, query)) return FALSE;
  if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY) AddOwnLatency(transform, query);
  return TRUE;
}

void Finalize(GObject* object) {
  GstNoiseSuppress* self = GST_NOISE_SUPPRESS(object);
  g_free(self->preset_file);
  std::destroy_at(&self->stream);
  std::destroy_at(&self->controls);
  G_OBJECT_CLASS(gst_noise_suppress_parent_class)->finalize(object);
}

}  // namespace

static void gst_noise_suppress_init(GstNoiseSuppress* self) {
  std::construct_at(&self->controls);
  std::construct_at(&self->stream, GST_BASE_TRANSFORM(self), self->controls);
  // Passthrough defaults to TRUE in a class without `transform` or `transform_ip`.
  gst_base_transform_set_passthrough(GST_BASE_TRANSFORM(self), FALSE);
}

static void gst_noise_suppress_class_init(GstNoiseSuppressClass* klass) {
  GST_DEBUG_CATEGORY_INIT(gst_noise_suppress_debug, "noisesuppress", 0, "Noise suppression");

  G_OBJECT_CLASS(klass)->finalize = Finalize;
  quell::gst::InstallProperties(G_OBJECT_CLASS(klass));

  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Noise suppressor", "Filter/Effect/Audio",
      "Removes background noise from speech; max-attenuation sets how much", "The Quell authors");

  GstBaseTransformClass* transform_class = GST_BASE_TRANSFORM_CLASS(klass);
  transform_class->stop = GST_DEBUG_FUNCPTR(Stop);
  transform_class->submit_input_buffer = GST_DEBUG_FUNCPTR(SubmitInputBuffer);
  transform_class->generate_output = GST_DEBUG_FUNCPTR(GenerateOutput);
  transform_class->sink_event = GST_DEBUG_FUNCPTR(SinkEvent);
  transform_class->query = GST_DEBUG_FUNCPTR(Query);

  GST_AUDIO_FILTER_CLASS(klass)->setup = GST_DEBUG_FUNCPTR(Setup);
  g_autoptr(GstCaps) caps = quell::gst::SampleBridge::NewCaps();
  gst_audio_filter_class_add_pad_templates(GST_AUDIO_FILTER_CLASS(klass), caps);
}
