#pragma once

#include <map>
#include <string>
#include <utility>

namespace quell::bench {

// CPU microseconds per second of one channel, by name and rate.
using Costs = std::map<std::pair<std::string, int>, double>;

// Prints every cost beside the peer's and the FFT's, worst gap first, then the speed targets.
void Report(Costs costs);

}  // namespace quell::bench
