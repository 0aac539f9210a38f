#include "stream.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "debug.h"

namespace quell::gst {
namespace {

// RFC 6464: -dBov of the RMS, in seven bits. The RTP writer masks, so 128 would be the loudest.
guint8 AudioLevel(double mean_square) {
  constexpr double kSilence = 127;
  return static_cast<guint8>(std::lround(std::clamp(-10 * std::log10(mean_square), 0.0, kSilence)));
}

// Flow errors are negative, and the more serious the lower.
GstFlowReturn Worse(GstFlowReturn a, GstFlowReturn b) { return std::min(a, b); }

}  // namespace

Stream::Stream(GstBaseTransform* element, Controls& controls)
    : element_(element),
      controls_(controls),
      suppressor_(controls.suppressor),
      messages_(element, controls) {}

void Stream::SetFormat(const GstAudioInfo& info) {
  info_ = info;
  timeline_.set_rate(info.rate);
  messages_.set_rate(info.rate);
  Configure();
}

GstFlowReturn Stream::Process(BufferPtr buffer) {
  GstFlowReturn flow = GST_FLOW_OK;
  if (timeline_.JumpsTo(GST_BUFFER_PTS(buffer.get()))) {
    GST_DEBUG_OBJECT(element_, "timestamps jump at %" GST_PTR_FORMAT, buffer.get());
    flow = Break();
  }
  if (controls_.FramingMs() != suppressor_.framing_ms()) {
    flow = Worse(flow, Drain());
    Configure();
  }

  buffer.reset(gst_buffer_make_writable(buffer.release()));
  annotations_.Detach(buffer.get(), info_, timeline_.entered());
  input_is_gap_ = GST_BUFFER_FLAG_IS_SET(buffer.get(), GST_BUFFER_FLAG_GAP);
  GST_BUFFER_FLAG_UNSET(buffer.get(), GST_BUFFER_FLAG_GAP);

  const bool is_reverse = element_->segment.rate < 0;
  std::size_t frames = 0;
  {
    const MappedAudio audio(info_, buffer.get(), GST_MAP_READWRITE);
    frames = audio.frames();
    if (frames == 0) return flow;
    timeline_.Enter(buffer.get(), frames);
    Suppress(audio);
    // In reverse playback buffers are not contiguous, so each is drained on its own.
    if (is_reverse) audio.ShiftIn(MappedAudio(info_, TakeTail().get(), GST_MAP_READ));
  }
  flow = Worse(flow, Release(std::move(buffer), frames));
  if (is_reverse) timeline_.Restart();
  return flow;
}

GstFlowReturn Stream::MarkDiscontinuity() {
  annotations_.AddFlags(GST_BUFFER_FLAG_DISCONT, timeline_.entered());
  return Break();
}

GstFlowReturn Stream::Finish() {
  messages_.Post();
  return Break();
}

void Stream::Flush() {
  suppressor_.Flush();
  frames_fed_ = 0;
  timeline_.Restart();
  annotations_.Clear();
  messages_.Discard();
}

void Stream::Stop() {
  Flush();
  suppressor_.Reset();
  latency_ = GST_CLOCK_TIME_NONE;
}

GstClockTime Stream::Latency() const {
  const GstClockTime latency = latency_;
  if (GST_CLOCK_TIME_IS_VALID(latency)) return latency;
  return std::llround(controls_.FramingMs() * GST_MSECOND);
}

void Stream::Configure() {
  suppressor_.Configure({.rate = info_.rate, .channels = info_.channels});
  bridge_ = SampleBridge(info_, suppressor_.delay());
  GST_INFO_OBJECT(element_, "%s at %d Hz, %d channels: hop of %zu frames, delay of %zu",
                  GST_AUDIO_INFO_NAME(&info_), info_.rate, info_.channels, suppressor_.hop(),
                  suppressor_.delay());

  const GstClockTime latency =
      gst_util_uint64_scale_int_ceil(suppressor_.delay(), GST_SECOND, info_.rate);
  if (latency_.exchange(latency) != latency) {
    gst_element_post_message(GST_ELEMENT(element_), gst_message_new_latency(GST_OBJECT(element_)));
  }
}

// Splits the buffer only where a message is due, or at each hop for control bindings and voice
// detection. Those positions count from the start of the stream, whatever the buffer size.
void Stream::Suppress(const MappedAudio& audio) {
  const bool is_controlled = gst_object_has_active_control_bindings(GST_OBJECT(element_));
  const bool detects_voice = controls_.audio_level_meta;
  const bool posts_messages = controls_.post_messages;
  if (!posts_messages) messages_.Discard();
  input_has_voice_ = detects_voice && HearsVoice();

  const std::uint64_t first = timeline_.entered() - audio.frames();
  for (std::size_t done = 0; done < audio.frames();) {
    std::uint64_t frames = std::min(audio.frames() - done, bridge_.max_frames());
    if (posts_messages) frames = std::min(frames, messages_.FramesUntilNext());
    if (is_controlled || detects_voice) {
      const std::uint64_t into_hop = frames_fed_ % suppressor_.hop();
      frames = std::min(frames, suppressor_.hop() - into_hop);
      if (is_controlled && into_hop == 0) {
        SyncControlledProperties(timeline_.InputTime(first + done));
      }
    }

    bridge_.Modify(audio, done, frames,
                   [this](const AudioBlock& block) { suppressor_.Process(block); });

    if (detects_voice && HearsVoice()) input_has_voice_ = true;
    if (posts_messages) messages_.Count(timeline_.InputTime(first + done), frames);
    frames_fed_ += frames;
    done += frames;
  }
}

void Stream::SyncControlledProperties(GstClockTime pts) {
  if (element_->segment.format != GST_FORMAT_TIME) return;
  const GstClockTime time = gst_segment_to_stream_time(&element_->segment, GST_FORMAT_TIME, pts);
  if (GST_CLOCK_TIME_IS_VALID(time)) gst_object_sync_values(GST_OBJECT(element_), time);
}

bool Stream::HearsVoice() const { return suppressor_.meters().voice_probability > 0.5; }

// The last `delay()` frames of output. The suppressor is empty afterwards.
BufferPtr Stream::TakeTail() {
  BufferPtr tail = NewSilence(info_, suppressor_.delay());
  const MappedAudio audio(info_, tail.get(), GST_MAP_READWRITE);
  bridge_.Modify(audio, 0, audio.frames(),
                 [this](const AudioBlock& block) { suppressor_.Drain(block); });
  frames_fed_ = 0;
  return tail;
}

GstFlowReturn Stream::Drain() {
  if (frames_fed_ == 0) return GST_FLOW_OK;
  const GstFlowReturn flow = Release(TakeTail(), suppressor_.delay());
  GST_DEBUG_OBJECT(element_, "drained: %s", gst_flow_get_name(flow));
  return flow;
}

GstFlowReturn Stream::Break() {
  const GstFlowReturn flow = Drain();
  timeline_.Restart();
  return flow;
}

// Pushes the suppressor's output, without the leading silence that its delay causes. The frames
// that are due lie at the end of `buffer`.
GstFlowReturn Stream::Release(BufferPtr buffer, std::size_t frames) {
  const std::uint64_t held = std::min<std::uint64_t>(frames_fed_, suppressor_.delay());
  std::size_t due = timeline_.entered() - timeline_.left() - held;
  GstFlowReturn flow = GST_FLOW_OK;
  while (due > 0) {
    const std::size_t length = annotations_.FramesBeforeNext(timeline_.left(), due);
    if (length == frames) return Push(std::move(buffer), frames);
    BufferPtr part(
        gst_audio_buffer_truncate(gst_buffer_ref(buffer.get()), info_.bpf, frames - due, length));
    flow = Worse(flow, Push(std::move(part), length));
    due -= length;
  }
  return flow;
}

GstFlowReturn Stream::Push(BufferPtr buffer, std::size_t frames) {
  annotations_.Attach(buffer.get(), timeline_.left(), frames);
  timeline_.Leave(buffer.get(), frames);
  DescribeLevel(buffer.get());
  // The base class answers position queries from this.
  if (element_->segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(buffer.get())) {
    element_->segment.position = GST_BUFFER_PTS(buffer.get()) + GST_BUFFER_DURATION(buffer.get());
  }
  GST_LOG_OBJECT(element_, "pushing %" GST_PTR_FORMAT, buffer.get());
  return gst_pad_push(GST_BASE_TRANSFORM_SRC_PAD(element_), buffer.release());
}

void Stream::DescribeLevel(GstBuffer* buffer) {
  const bool adds_meta = controls_.audio_level_meta;
  if (!adds_meta && !input_is_gap_) return;
  const double mean_square = bridge_.MeanSquare(MappedAudio(info_, buffer, GST_MAP_READ));
  // The first GAP buffers still carry delayed audio from before the gap.
  if (input_is_gap_ && mean_square == 0) GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_GAP);
  if (adds_meta) {
    gst_buffer_add_audio_level_meta(buffer, AudioLevel(mean_square),
                                    input_has_voice_ && mean_square > 0);
  }
}

}  // namespace quell::gst
