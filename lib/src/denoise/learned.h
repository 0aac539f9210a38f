#pragma once

#include <memory>

#include "denoise/method.h"

namespace quell {

// A causal network says, per band, how to weigh each bin's own statistics into its gain. This runs
// both `learned` and `deep`, whose network also refines the lowest bins one by one.
std::unique_ptr<Method> MakeLearned(const Framing& framing, const Tuning& tuning, int channels);

}  // namespace quell
