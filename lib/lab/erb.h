#pragma once

#include <cmath>

namespace quell::lab {

// Glasberg and Moore's ERB-rate scale, on which an auditory filter is one unit wide.
inline double ErbRate(double hz) { return 21.4 * std::log10(1 + hz / 229); }
inline double HzOfErbRate(double rate) { return 229 * (std::pow(10, rate / 21.4) - 1); }

}  // namespace quell::lab
