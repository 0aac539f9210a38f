#pragma once

#include <gst/gst.h>

#include <cstddef>
#include <cstdint>
#include <deque>

namespace quell::gst {

// Counts input and output frames, so that each frame keeps its input timestamp.
// Times are computed from counts, never added up, and so gather no rounding error.
class Timeline {
 public:
  void set_rate(int rate) { rate_ = rate; }

  // After a discontinuity, once the held audio has been drained or discarded.
  void Restart();

  // Whether `pts` is too far from the expected timestamp to be jitter.
  bool JumpsTo(GstClockTime pts) const;

  void Enter(const GstBuffer* input, std::size_t frames);
  // Stamps the next `frames` frames of output.
  void Leave(GstBuffer* output, std::size_t frames);

  std::uint64_t entered() const { return entered_; }
  std::uint64_t left() const { return left_; }
  // The time of a frame of the latest input, or none.
  GstClockTime InputTime(std::uint64_t frame) const;

 private:
  // From `frame` on, time runs at the sample rate from `pts`.
  struct Anchor {
    std::uint64_t frame;
    GstClockTime pts;
  };

  GstClockTime TimeFrom(const Anchor& anchor, std::uint64_t frame) const;

  int rate_ = 0;
  std::uint64_t entered_ = 0;
  std::uint64_t left_ = 0;
  std::deque<Anchor> anchors_;  // only one, unless the input jitters
  GstClockTime expected_pts_ = GST_CLOCK_TIME_NONE;
  GstClockTime last_output_pts_ = 0;
  guint64 output_offset_ = GST_BUFFER_OFFSET_NONE;
};

}  // namespace quell::gst
