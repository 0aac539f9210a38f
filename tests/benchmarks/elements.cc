// Elements between two bare pads, on mono 10 ms buffers. With no element between them, the pads
// show what making and pushing the buffers costs.
#include <gst/audio/audio.h>

#include <memory>

#include "workload.h"

namespace quell::bench {
namespace {

class Pipeline {
 public:
  Pipeline(const std::string& description, GstAudioFormat format, int rate) {
    gst_audio_info_set_format(&info_, format, rate, 1, nullptr);
    Pack(Input(rate));
    gst_pad_set_chain_function(sink_, [](GstPad*, GstObject*, GstBuffer* buffer) {
      gst_buffer_unref(buffer);
      return GST_FLOW_OK;
    });
    gst_pad_set_query_function(sink_, [](GstPad* pad, GstObject* parent, GstQuery* query) {
      if (GST_QUERY_TYPE(query) != GST_QUERY_ACCEPT_CAPS)
        return gst_pad_query_default(pad, parent, query);
      gst_query_set_accept_caps_result(query, TRUE);
      return gboolean{TRUE};
    });
    if (description.empty()) {
      gst_pad_link(source_, sink_);
    } else {
      element_ = gst_parse_launch(description.c_str(), nullptr);
      if (element_ == nullptr) g_error("could not make %s", description.c_str());
      gst_pad_link(source_, GST_PAD(element_->sinkpads->data));
      gst_pad_link(GST_PAD(element_->srcpads->data), sink_);
      gst_element_set_state(element_, GST_STATE_PLAYING);
    }
    gst_pad_set_active(sink_, TRUE);
    gst_pad_set_active(source_, TRUE);
    g_autoptr(GstCaps) caps = gst_audio_info_to_caps(&info_);
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_pad_push_event(source_, gst_event_new_stream_start("benchmark"));
    gst_pad_push_event(source_, gst_event_new_caps(caps));
    gst_pad_push_event(source_, gst_event_new_segment(&segment));
  }
  Pipeline(const Pipeline&) = delete;

  ~Pipeline() {
    if (element_ != nullptr) gst_element_set_state(element_, GST_STATE_NULL);
    gst_clear_object(&element_);
    gst_object_unref(source_);
    gst_object_unref(sink_);
  }

  double PushAll() {
    const std::size_t size = info_.rate / 100 * info_.bpf;
    for (std::size_t done = 0; done < bytes_.size(); done += size, time_ += 10 * GST_MSECOND) {
      GstBuffer* buffer = gst_buffer_new_allocate(nullptr, size, nullptr);
      gst_buffer_fill(buffer, 0, &bytes_[done], size);
      GST_BUFFER_PTS(buffer) = time_;
      GST_BUFFER_DURATION(buffer) = 10 * GST_MSECOND;
      if (gst_pad_push(source_, buffer) != GST_FLOW_OK) g_error("a buffer was refused");
    }
    return 2;
  }

 private:
  void Pack(const test::Signal& signal) {
    const std::vector<double> floats(signal.begin(), signal.end());
    const test::Signal loud = test::Scaled(signal, 186.6);
    const std::vector<gint32> integers(loud.begin(), loud.end());
    const void* unpacked =
        GST_AUDIO_INFO_IS_FLOAT(&info_) ? static_cast<const void*>(floats.data()) : integers.data();
    bytes_.resize(signal.size() * info_.bpf);
    info_.finfo->pack_func(info_.finfo, GST_AUDIO_PACK_FLAG_NONE, const_cast<void*>(unpacked),
                           bytes_.data(), static_cast<gint>(signal.size()));
  }

  GstAudioInfo info_{};
  GstPad* source_ = gst_pad_new("src", GST_PAD_SRC);
  GstPad* sink_ = gst_pad_new("sink", GST_PAD_SINK);
  GstElement* element_ = nullptr;
  std::vector<guint8> bytes_;
  GstClockTime time_ = 0;
};

}  // namespace

void AddElements(std::vector<Workload>& workloads) {
  gst_init(nullptr, nullptr);
  g_autoptr(GError) error = nullptr;
  g_autoptr(GstPlugin) plugin = gst_plugin_load_file(QUELL_PLUGIN, &error);
  if (plugin == nullptr) g_error("%s", error->message);

  for (const int rate : kMainRates) {
    const auto add = [&](const std::string& name, const std::string& description,
                         GstAudioFormat format = GST_AUDIO_FORMAT_S16) {
      workloads.push_back({name, rate, [=]() -> Work {
                             return [pipeline =
                                         std::make_shared<Pipeline>(description, format, rate)] {
                               return pipeline->PushAll();
                             };
                           }});
    };
    add(kBarePipeline, "");
    add(kWebrtcElement, "webrtcdsp echo-cancel=false gain-control=false high-pass-filter=false");
    for (const std::string estimator : {"learned", "deep", "regional"}) {
      const std::string description = "noisesuppress estimator=" + estimator;
      add("element " + estimator, description);
      for (const GstAudioFormat format :
           {GST_AUDIO_FORMAT_U8, GST_AUDIO_FORMAT_S24, GST_AUDIO_FORMAT_S24_32,
            GST_AUDIO_FORMAT_S32, GST_AUDIO_FORMAT_F32, GST_AUDIO_FORMAT_F64}) {
        add("element " + estimator + " " + gst_audio_format_to_string(format), description, format);
      }
    }
  }
}

}  // namespace quell::bench
