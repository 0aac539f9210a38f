#pragma once

#include <gst/gst.h>

#include <cstddef>
#include <cstdint>
#include <deque>

namespace quell::gst {

// Counts the frames that enter and leave, so that each leaves under the time at which it came.
// Times are computed from counts, never added up, and so gather no rounding error.
class Timeline {
 public:
  void set_rate(int rate) { rate_ = rate; }

  // What enters next does not follow on from what came before, and nothing is held.
  void Restart();

  // Whether input at `pts` lies too far from the end of the last to be the same piece of audio.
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
