#pragma once

#include "gain/gain_frame.h"

namespace quell {

// Both write `posterior` and `prior`.

// Ephraim and Malah 1984.
void DecisionDirectedSnr(GainFrame frame, float alpha);
// Takes an estimator's own a priori SNR, which is in `prior`.
void AdoptSnr(GainFrame frame);

}  // namespace quell
