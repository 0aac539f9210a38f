#pragma once

#include <string>

#include "lab/search/landscape.h"

namespace quell::lab {

// Jeon et al.'s five, in the order of their Table 1 and with their ranges.
std::vector<Axis> JeonAxes();

// For a tracker its constants and, but for imcra, `noise-offset`. For a network also the settings
// that shape its gains. Each range holds the value in `settings` and the estimator's default.
std::vector<Axis> DefaultAxes(const Settings& settings);

// Each text is NAME or NAME=LOW:HIGH. What cannot be searched with `settings` throws.
std::vector<Axis> ParseAxes(std::span<const std::string> texts, const Settings& settings);

}  // namespace quell::lab
