#pragma once

#include <vector>

#include "lab/kernels.h"

namespace quell::lab {

// Changes the rate without delay. The filter is like the one in STOI's reference code: a
// Kaiser-windowed sinc, 60 dB down, with a transition a tenth as wide as the lower Nyquist band.
std::vector<float> Resample(Samples samples, int from_rate, int to_rate);

}  // namespace quell::lab
