#include "element/harness.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace quell::test {
namespace {

GstAudioInfo InfoOf(const Format& format) {
  GstAudioInfo info;
  gst_audio_info_set_format(&info, format.samples, format.rate, format.channels, nullptr);
  info.layout = format.layout;
  return info;
}

constexpr double kInt32Scale = 2147483648.0;

// Calls `visit` with the address of each sample, in interleaved order.
template <typename Visit>
void ForEachSample(const GstAudioInfo& info, GstBuffer* buffer, GstMapFlags access, Visit visit) {
  GstAudioBuffer audio;
  ASSERT_TRUE(gst_audio_buffer_map(&audio, &info, buffer, access));
  for (std::size_t n = 0; n < audio.n_samples * info.channels; ++n) {
    auto* plane = static_cast<guint8*>(audio.planes[n % audio.n_planes]);
    visit(plane + n / audio.n_planes * GST_AUDIO_INFO_WIDTH(&info) / 8);
  }
  gst_audio_buffer_unmap(&audio);
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Format& format) {
  return out << gst_audio_format_to_string(format.samples) << ", " << format.rate << " Hz, "
             << format.channels
             << (format.layout == GST_AUDIO_LAYOUT_INTERLEAVED ? " interleaved" : " planar");
}

Codec::Codec(const Format& format) : info_(InfoOf(format)) {}

GstBuffer* Codec::Encode(SignalView samples) const {
  const std::size_t frames = samples.size() / info_.channels;
  if (frames == 0) return gst_buffer_new();
  GstBuffer* buffer = gst_buffer_new_allocate(nullptr, frames * info_.bpf, nullptr);
  if (info_.layout == GST_AUDIO_LAYOUT_NON_INTERLEAVED) {
    gst_buffer_add_audio_meta(buffer, &info_, frames, nullptr);
  }
  ForEachSample(info_, buffer, GST_MAP_WRITE, [this, next = samples.data()](void* sample) mutable {
    const double real = *next++;
    if (GST_AUDIO_INFO_IS_FLOAT(&info_)) {
      info_.finfo->pack_func(info_.finfo, GST_AUDIO_PACK_FLAG_NONE, &real, sample, 1);
    } else {
      const auto integer =
          static_cast<gint32>(std::clamp(real * kInt32Scale, -kInt32Scale, kInt32Scale - 1));
      info_.finfo->pack_func(info_.finfo, GST_AUDIO_PACK_FLAG_NONE, &integer, sample, 1);
    }
  });
  return buffer;
}

Signal Codec::Decode(GstBuffer* buffer) const {
  Signal samples;
  ForEachSample(info_, buffer, GST_MAP_READ, [&](const void* sample) {
    union {
      double real;
      gint32 integer;
    } value{};
    info_.finfo->unpack_func(info_.finfo, GST_AUDIO_PACK_FLAG_TRUNCATE_RANGE, &value, sample, 1);
    samples.push_back(GST_AUDIO_INFO_IS_FLOAT(&info_) ? value.real : value.integer / kInt32Scale);
  });
  return samples;
}

Signal Codec::Quantize(SignalView samples) const {
  if (samples.empty()) return {};
  g_autoptr(GstBuffer) buffer = Encode(samples);
  return Decode(buffer);
}

Harness::Harness(const std::string& properties, std::nullptr_t) : bus_(gst_bus_new()) {
  g_autoptr(GError) error = nullptr;
  GstElement* element = gst_parse_launch(("noisesuppress " + properties).c_str(), &error);
  EXPECT_EQ(error, nullptr) << error->message;
  gst_object_ref_sink(element);
  gst_element_set_bus(element, bus_);
  harness_ = gst_harness_new_with_element(element, "sink", "src");
  gst_object_unref(element);
  gst_harness_set_drop_buffers(harness_, TRUE);
  gst_pad_add_probe(harness_->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, Record, this, nullptr);
}

Harness::Harness(const std::string& properties, const Format& format)
    : Harness(properties, nullptr) {
  EXPECT_TRUE(SetFormat(format)) << format;
  SendSegment(0);
}

Harness::~Harness() {
  gst_bus_set_flushing(bus_, TRUE);
  gst_harness_teardown(harness_);
  gst_object_unref(bus_);
}

void Harness::Set(const char* property, const std::string& value) const {
  gst_util_set_object_arg(G_OBJECT(element()), property, value.c_str());
}

double Harness::Number(const char* property) const {
  GValue value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(element()), property, &value);
  if (G_VALUE_HOLDS_ENUM(&value)) return g_value_get_enum(&value);
  if (G_VALUE_HOLDS_BOOLEAN(&value)) return g_value_get_boolean(&value);
  return g_value_get_double(&value);
}

bool Harness::SetFormat(const Format& format) {
  MoveTo(next_pts());
  input_codec_ = Codec(format);
  g_autoptr(GstCaps) caps = gst_audio_info_to_caps(&input_codec_.info());
  return gst_pad_peer_query_accept_caps(harness_->srcpad, caps) && Send(gst_event_new_caps(caps));
}

void Harness::SendSegment(GstClockTime start, double rate, GstClockTime stop) {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.start = segment.time = segment.position = start;
  segment.stop = stop;
  segment.rate = rate;
  EXPECT_TRUE(Send(gst_event_new_segment(&segment)));
  MoveTo(start);
}

void Harness::MoveTo(GstClockTime start) {
  start_ = start;
  frames_since_start_ = 0;
}

void Harness::Flush() const {
  EXPECT_TRUE(Send(gst_event_new_flush_start()));
  EXPECT_TRUE(Send(gst_event_new_flush_stop(TRUE)));
}

GstBuffer* Harness::NewBuffer(SignalView samples) {
  GstBuffer* buffer = input_codec_.Encode(samples);
  GST_BUFFER_PTS(buffer) = next_pts();
  GST_BUFFER_OFFSET(buffer) = frames_since_start_;
  frames_since_start_ += samples.size() / input_codec_.info().channels;
  GST_BUFFER_DURATION(buffer) = next_pts() - GST_BUFFER_PTS(buffer);
  GST_BUFFER_OFFSET_END(buffer) = frames_since_start_;
  return buffer;
}

GstClockTime Harness::next_pts() const {
  return start_ + Duration(frames_since_start_, input_codec_.info().rate);
}

void Harness::Push(GstBuffer* buffer) const {
  EXPECT_EQ(gst_harness_push(harness_, buffer), GST_FLOW_OK);
}

void Harness::Push(SignalView samples, std::size_t frames_per_buffer, guint flags) {
  while (!samples.empty()) {
    const std::size_t count =
        std::min(samples.size(), frames_per_buffer * input_codec_.info().channels);
    GstBuffer* buffer = NewBuffer(samples.first(count));
    GST_BUFFER_FLAG_SET(buffer, flags);
    Push(buffer);
    samples = samples.subspan(count);
  }
}

const Signal& Harness::Finish() {
  EXPECT_TRUE(Send(gst_event_new_eos()));
  return samples_;
}

GstBuffer* Harness::OutputAt(std::size_t frame) const {
  for (const Output& output : outputs_) {
    if (output.first_frame == frame) return output.buffer.get();
  }
  return nullptr;
}

std::vector<std::shared_ptr<GstMessage>> Harness::TakeMessages(GstMessageType types) const {
  std::vector<std::shared_ptr<GstMessage>> messages;
  while (GstMessage* message = gst_bus_pop_filtered(bus_, types)) {
    messages.emplace_back(message, gst_message_unref);
  }
  return messages;
}

std::string Harness::TakeComplaint() const {
  const auto messages =
      TakeMessages(static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING));
  if (messages.size() != 1) return std::to_string(messages.size()) + " messages";
  g_autoptr(GError) error = nullptr;
  gst_structure_get(gst_message_get_structure(messages[0].get()), "gerror", G_TYPE_ERROR, &error,
                    nullptr);
  return error->message;
}

GstPadProbeReturn Harness::Record(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer harness) {
  auto& self = *static_cast<Harness*>(harness);
  if (info->type & GST_PAD_PROBE_TYPE_BUFFER) {
    GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    const Signal samples = self.output_codec_.Decode(buffer);
    const std::size_t frames = samples.size() / self.output_codec_.info().channels;
    EXPECT_GT(frames, 0);
    self.outputs_.push_back({{gst_buffer_ref(buffer), gst_buffer_unref}, self.frames_, frames});
    self.samples_.insert(self.samples_.end(), samples.begin(), samples.end());
    self.frames_ += frames;
    return GST_PAD_PROBE_OK;
  }
  GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
  self.events_.push_back({GST_EVENT_TYPE(event), self.frames_});
  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event, &caps);
    GstAudioInfo audio_info;
    gst_audio_info_from_caps(&audio_info, caps);
    self.output_codec_ = Codec(audio_info);
  }
  return GST_PAD_PROBE_OK;
}

Signal Clean(SignalView input, const std::string& properties, const Format& format,
             std::size_t frames_per_buffer) {
  Harness harness(properties, format);
  harness.Push(input, frames_per_buffer);
  return harness.Finish();
}

GstClockTime Duration(std::size_t frames, int rate) {
  return gst_util_uint64_scale_int(frames, GST_SECOND, rate);
}

double LargestDifference(SignalView a, SignalView b) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (a.size() != b.size()) return kInfinity;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double difference = std::abs(static_cast<double>(a[i]) - b[i]);
    if (!std::isfinite(difference)) return kInfinity;
    largest = std::max(largest, difference);
  }
  return largest;
}

Signal Noise(std::size_t samples, double level_db, unsigned seed) {
  return WhiteNoise(static_cast<double>(samples), 1, level_db, seed);
}

Signal Tone(std::size_t frames, double hz) {
  Signal tone(frames);
  for (std::size_t n = 0; n < frames; ++n) tone[n] = 0.1 * std::sin(2 * G_PI * hz * n / kRate);
  return tone;
}

Signal NoisySpeech(double seconds, int rate, int channels) {
  const Signal speech = Concat(Silence(seconds / 5, rate), Speech(seconds * 4 / 5, rate, -22));
  Signal mix = Noise(speech.size() * channels, kNoiseUnderSpeechDb);
  for (std::size_t n = 0; n < mix.size(); ++n) mix[n] += speech[n / channels];
  return mix;
}

GstBuffer* Discont(GstBuffer* buffer) {
  GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
  return buffer;
}

}  // namespace quell::test
