#pragma once

#include <memory>

#include "denoise/method.h"

namespace quell {

// A small causal network says, per band, how to weigh each bin's own statistics into its gain.
std::unique_ptr<Method> MakeLearned(const Framing& framing, const Tuning& tuning, int channels);

}  // namespace quell
