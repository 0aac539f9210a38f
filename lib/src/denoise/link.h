#pragma once

#include <span>
#include <vector>

#include "denoise/method.h"

namespace quell {

// Lets channels share gains as far as they carry the same sound. A talker who is in several keeps
// their place in the image, and a second microphone's noise does not rise when the first one opens.
class Link {
 public:
  Link(const Framing& framing, int channels);

  void Reset();
  // Raises gains towards the highest of all channels'.
  void Apply(std::span<const ChannelFrame> frames, Scratch scratch);

  // Products of two spectra: the power that a channel keeps, and the power that all others keep.
  // Phase plays no part, so a delay between channels does not hide a shared talker.
  struct Products {
    double own = 0;
    double cross = 0;
    double others = 0;
  };

 private:
  int compared_bins_;
  float smoothing_;
  std::vector<Products> recent_;
};

}  // namespace quell
