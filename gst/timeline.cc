#include "timeline.h"

#include <algorithm>
#include <cstdlib>

namespace quell::gst {
namespace {

// The default `alignment-threshold` of audio sinks: they too treat less than this as jitter.
constexpr GstClockTimeDiff kLargestJitter = 40 * GST_MSECOND;
// The rounding error between two timestamps of the same sample.
constexpr GstClockTimeDiff kRounding = 1 * GST_NSECOND;

GstClockTimeDiff Distance(GstClockTime a, GstClockTime b) { return std::abs(GST_CLOCK_DIFF(a, b)); }

}  // namespace

void Timeline::Restart() {
  left_ = entered_;
  anchors_.clear();
  expected_pts_ = GST_CLOCK_TIME_NONE;
  last_output_pts_ = 0;
  output_offset_ = GST_BUFFER_OFFSET_NONE;
}

bool Timeline::JumpsTo(GstClockTime pts) const {
  return GST_CLOCK_TIME_IS_VALID(pts) && GST_CLOCK_TIME_IS_VALID(expected_pts_) &&
         Distance(pts, expected_pts_) > kLargestJitter;
}

void Timeline::Enter(const GstBuffer* input, std::size_t frames) {
  if (entered_ == left_ && GST_BUFFER_OFFSET_IS_VALID(input)) {
    output_offset_ = GST_BUFFER_OFFSET(input);
  }
  const GstClockTime pts = GST_BUFFER_PTS(input);
  if (GST_CLOCK_TIME_IS_VALID(pts) &&
      (anchors_.empty() || Distance(pts, expected_pts_) > kRounding)) {
    anchors_.push_back({entered_, pts});
  }
  entered_ += frames;
  expected_pts_ = InputTime(entered_);
}

void Timeline::Leave(GstBuffer* output, std::size_t frames) {
  while (anchors_.size() > 1 && anchors_[1].frame <= left_) anchors_.pop_front();

  GST_BUFFER_PTS(output) = GST_CLOCK_TIME_NONE;
  GST_BUFFER_DTS(output) = GST_CLOCK_TIME_NONE;
  if (!anchors_.empty() && anchors_.front().frame <= left_) {
    const GstClockTime start = TimeFrom(anchors_.front(), left_);
    // Output and input buffers have different boundaries, so jitter could make the PTS go back.
    last_output_pts_ = std::max(start, last_output_pts_);
    GST_BUFFER_PTS(output) = last_output_pts_;
    GST_BUFFER_DURATION(output) = TimeFrom(anchors_.front(), left_ + frames) - start;
  } else {
    GST_BUFFER_DURATION(output) = gst_util_uint64_scale_int(frames, GST_SECOND, rate_);
  }
  left_ += frames;

  GST_BUFFER_OFFSET(output) = output_offset_;
  if (output_offset_ != GST_BUFFER_OFFSET_NONE) output_offset_ += frames;
  GST_BUFFER_OFFSET_END(output) = output_offset_;
}

GstClockTime Timeline::InputTime(std::uint64_t frame) const {
  return anchors_.empty() ? GST_CLOCK_TIME_NONE : TimeFrom(anchors_.back(), frame);
}

GstClockTime Timeline::TimeFrom(const Anchor& anchor, std::uint64_t frame) const {
  return anchor.pts + gst_util_uint64_scale_int(frame - anchor.frame, GST_SECOND, rate_);
}

}  // namespace quell::gst
