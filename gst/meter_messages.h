#pragma once

#include <gst/base/gstbasetransform.h>

#include <cstddef>
#include <cstdint>

#include "controls.h"

namespace quell::gst {

// Posts the meters on the bus once for every `interval` of input.
class MeterMessages {
 public:
  MeterMessages(GstBaseTransform* element, const Controls& controls)
      : element_(element), controls_(controls) {}

  void set_rate(int rate) { rate_ = rate; }

  // At least 1.
  std::uint64_t FramesUntilNext() const;
  // Counts frames that the suppressor has just seen, the first of them at `pts`.
  void Count(GstClockTime pts, std::size_t frames);
  // Posts what has been counted, even if it is less than an interval.
  void Post();
  void Discard() { frames_ = 0; }

 private:
  GstBaseTransform* element_;
  const Controls& controls_;
  int rate_ = 0;
  std::uint64_t frames_ = 0;
  GstClockTime start_ = GST_CLOCK_TIME_NONE;
};

}  // namespace quell::gst
