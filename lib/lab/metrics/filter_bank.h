#pragma once

#include <memory>
#include <vector>

#include "lab/kernels.h"
#include "spectral/real_fft.h"

namespace quell::lab {

// A Hann window without its zero end points, as the speech measures have it.
std::vector<double> InnerHann(int length);

// Weighted sums of the unnormalised power spectra of Hann-windowed frames.
class FilterBank {
 public:
  FilterBank(int length, int hop, int fft_size, WeightedSums bands);

  // Frame after frame, `bands()` values each. The frames start at sample 0, and must fit.
  std::vector<float> Powers(Samples samples, std::size_t frames) const;
  std::size_t bands() const { return bands_.runs.size(); }

 private:
  std::vector<float> window_;
  int hop_;
  int fft_size_;
  WeightedSums bands_;
  std::shared_ptr<const RealFft> fft_;
};

}  // namespace quell::lab
