#pragma once

#include <memory>

#include "denoise/method.h"

namespace quell {

// Per channel: a noise estimator, an a priori SNR and a gain rule.
std::unique_ptr<Method> MakeClassical(const Framing& framing, const Tuning& tuning, int channels);

}  // namespace quell
