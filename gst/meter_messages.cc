#include "meter_messages.h"

namespace quell::gst {

std::uint64_t MeterMessages::FramesUntilNext() const {
  const std::uint64_t interval =
      gst_util_uint64_scale_int_round(controls_.interval, rate_, GST_SECOND);
  return interval > frames_ ? interval - frames_ : 1;
}

void MeterMessages::Count(GstClockTime pts, std::size_t frames) {
  const bool is_due = frames >= FramesUntilNext();
  if (frames_ == 0) start_ = pts;
  frames_ += frames;
  if (is_due) Post();
}

void MeterMessages::Post() {
  if (frames_ == 0) return;
  const GstClockTime duration = gst_util_uint64_scale_int_round(frames_, GST_SECOND, rate_);
  frames_ = 0;

  GstClockTime stream_time = GST_CLOCK_TIME_NONE;
  GstClockTime running_time = GST_CLOCK_TIME_NONE;
  if (const GstSegment& segment = element_->segment; segment.format == GST_FORMAT_TIME) {
    stream_time = gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, start_);
    running_time = gst_segment_to_running_time(&segment, GST_FORMAT_TIME, start_);
  }
  const GstClockTime end_time =
      GST_CLOCK_TIME_IS_VALID(stream_time) ? stream_time + duration : GST_CLOCK_TIME_NONE;

  const Meters meters = controls_.suppressor.meters();
  GstStructure* fields =
      gst_structure_new("noisesuppress",                                               //
                        "timestamp", GST_TYPE_CLOCK_TIME, start_,                      //
                        "stream-time", GST_TYPE_CLOCK_TIME, stream_time,               //
                        "running-time", GST_TYPE_CLOCK_TIME, running_time,             //
                        "duration", GST_TYPE_CLOCK_TIME, duration,                     //
                        "endtime", GST_TYPE_CLOCK_TIME, end_time,                      //
                        "voice-probability", G_TYPE_DOUBLE, meters.voice_probability,  //
                        "noise-level", G_TYPE_DOUBLE, meters.noise_level,              //
                        "snr", G_TYPE_DOUBLE, meters.snr, nullptr);
  gst_element_post_message(GST_ELEMENT(element_),
                           gst_message_new_element(GST_OBJECT(element_), fields));
}

}  // namespace quell::gst
