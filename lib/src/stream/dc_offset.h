#pragma once

#include "spectral/framing.h"

namespace quell {

// Follows a channel's DC offset, which would leak through the window into every bin. It starts as
// the plain mean of the stream, so a constant added to the input changes nothing else.
class DcOffset {
 public:
  explicit DcOffset(const Framing& framing);

  void Reset() { value_ = hops_ = 0; }
  // Reads up to a vector past the hop. Digital silence has no offset, and starts it afresh.
  void Update(const float* hop);
  float value() const { return value_; }

 private:
  int hop_;
  float least_step_;
  float hops_ = 0;  // stops at 2^24
  float value_ = 0;
};

}  // namespace quell
