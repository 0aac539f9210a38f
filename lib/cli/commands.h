#pragma once

#include "cli/options.h"
#include "cli/results.h"

namespace quell::cli {

// Throws `std::invalid_argument` for options that make no sense together.
Result Run(const Options& options, lab::Remarks& remarks, const lab::Progress& progress);

}  // namespace quell::cli
