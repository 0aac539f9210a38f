#pragma once

#include <gst/audio/audio.h>
#include <gst/base/gstbasetransform.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "annotations.h"
#include "buffer_ptr.h"
#include "controls.h"
#include "mapped_audio.h"
#include "meter_messages.h"
#include "sample_bridge.h"
#include "timeline.h"

namespace quell::gst {

// Runs buffers through the suppressor and compensates for its delay: the leading silence is cut
// off, the held audio is drained at every discontinuity, and timestamps, flags and metas stay with
// their samples. All but `Latency` belongs to the streaming thread.
class Stream {
 public:
  Stream(GstBaseTransform* element, Controls& controls);

  // Call `Finish` first, to drain the audio of the old format.
  void SetFormat(const GstAudioInfo& info);
  GstFlowReturn Process(BufferPtr buffer);

  // These push the held audio, and keep the noise estimate.
  GstFlowReturn MarkDiscontinuity();
  GstFlowReturn Finish();

  // These discard it. `Stop` forgets the noise too.
  void Flush();
  void Stop();

  // The longest that a sample is held. Without caps, the longest at any rate.
  GstClockTime Latency() const;

 private:
  void Configure();
  void Suppress(const MappedAudio& audio);
  void SyncControlledProperties(GstClockTime pts);
  bool HearsVoice() const;
  BufferPtr TakeTail();
  GstFlowReturn Drain();
  GstFlowReturn Break();
  GstFlowReturn Release(BufferPtr buffer, std::size_t frames);
  GstFlowReturn Push(BufferPtr buffer, std::size_t frames);
  void DescribeLevel(GstBuffer* buffer);

  GstBaseTransform* element_;
  Controls& controls_;
  Suppressor& suppressor_;
  std::uint64_t frames_fed_ = 0;  // since the suppressor was last empty
  bool input_is_gap_ = false;
  bool input_has_voice_ = false;
  std::atomic<GstClockTime> latency_ = GST_CLOCK_TIME_NONE;
  SampleBridge bridge_;
  Timeline timeline_;
  Annotations annotations_;
  MeterMessages messages_;
  GstAudioInfo info_{};
};

}  // namespace quell::gst
