#pragma once

#include <gst/audio/audio.h>
#include <gst/check/gstharness.h>

#include <cstddef>
#include <memory>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "unit/signals.h"

namespace quell::test {

using SignalView = std::span<const float>;  // interleaved, like every `Signal` here

inline constexpr int kRate = 16000;
inline constexpr std::size_t kTenMs = kRate / 100;

struct Format {
  GstAudioFormat samples = GST_AUDIO_FORMAT_F32;
  int rate = kRate;
  int channels = 1;
  GstAudioLayout layout = GST_AUDIO_LAYOUT_INTERLEAVED;
};
std::ostream& operator<<(std::ostream& out, const Format& format);

// Converts between test signals and buffers of one format.
class Codec {
 public:
  explicit Codec(const Format& format);
  explicit Codec(const GstAudioInfo& info) : info_(info) {}

  const GstAudioInfo& info() const { return info_; }
  GstBuffer* Encode(SignalView samples) const;
  Signal Decode(GstBuffer* buffer) const;
  // The signal as the format holds it.
  Signal Quantize(SignalView samples) const;

 private:
  GstAudioInfo info_;
};

// One element, and a record of all that leaves it.
class Harness {
 public:
  struct Output {
    std::shared_ptr<GstBuffer> buffer;
    std::size_t first_frame;
    std::size_t frames;
  };
  struct Event {
    GstEventType type;
    std::size_t frames_before;
  };

  // `properties` as in a launch line. Sends no caps.
  explicit Harness(const std::string& properties, std::nullptr_t);
  explicit Harness(const std::string& properties = "", const Format& format = {});
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;
  ~Harness();

  GstHarness* get() const { return harness_; }
  GstElement* element() const { return harness_->element; }
  void Set(const char* property, const std::string& value) const;
  double Number(const char* property) const;

  // Returns whether the caps were taken.
  bool SetFormat(const Format& format);
  bool Send(GstEvent* event) const { return gst_harness_push_event(harness_, event); }
  // Both make the next buffer start at `start`.
  void SendSegment(GstClockTime start, double rate = 1, GstClockTime stop = GST_CLOCK_TIME_NONE);
  void MoveTo(GstClockTime start);
  void Flush() const;

  // A buffer that follows on from the last.
  GstBuffer* NewBuffer(SignalView samples);
  GstClockTime next_pts() const;
  void Push(GstBuffer* buffer) const;
  void Push(SignalView samples, std::size_t frames_per_buffer = kTenMs, guint flags = 0);
  // Sends EOS and returns all the output.
  const Signal& Finish();

  const Signal& samples() const { return samples_; }
  std::size_t frames() const { return frames_; }
  const std::vector<Output>& outputs() const { return outputs_; }
  const std::vector<Event>& events() const { return events_; }
  // The buffer that starts with the given frame, or null.
  GstBuffer* OutputAt(std::size_t frame) const;

  GstClockTime Latency() const { return gst_harness_query_latency(harness_); }
  // Those since the last call. Messages of other types are discarded.
  std::vector<std::shared_ptr<GstMessage>> TakeMessages(GstMessageType types) const;
  // The text of the one error or warning since the last call.
  std::string TakeComplaint() const;

 private:
  static GstPadProbeReturn Record(GstPad* pad, GstPadProbeInfo* info, gpointer harness);

  GstHarness* harness_;
  GstBus* bus_;
  Codec input_codec_{Format{}};
  Codec output_codec_{Format{}};
  GstClockTime start_ = 0;
  std::size_t frames_since_start_ = 0;
  Signal samples_;
  std::size_t frames_ = 0;
  std::vector<Output> outputs_;
  std::vector<Event> events_;
};

// A whole stream through a new element.
Signal Clean(SignalView input, const std::string& properties = "", const Format& format = {},
             std::size_t frames_per_buffer = kTenMs);

GstClockTime Duration(std::size_t frames, int rate = kRate);
// Infinite if the lengths differ or a sample is not finite.
double LargestDifference(SignalView a, SignalView b);

Signal Noise(std::size_t samples, double level_db = -30, unsigned seed = 1);
Signal Tone(std::size_t frames, double hz);
// Each channel has its own noise. The speech starts after a fifth of the time.
Signal NoisySpeech(double seconds, int rate = kRate, int channels = 1);
inline constexpr double kNoiseUnderSpeechDb = -40;

GstBuffer* Discont(GstBuffer* buffer);

}  // namespace quell::test
