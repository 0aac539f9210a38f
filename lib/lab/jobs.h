#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>

namespace quell::lab {

// Told how many of how many steps are done; from any thread. The total may be an estimate.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

// Calls `job(0)` to `job(count - 1)` on all cores. After an exception no further job starts, and
// the one with the lowest index is thrown again.
void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& job,
                 const Progress& progress = {});

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// From now on SIGINT, SIGTERM and SIGHUP make `ThrowIfStopped` throw, so that jobs clean up. A
// second signal, a second or more later, kills the process.
void StopOnSignals();
// The signal that asked for a stop, or 0.
int StopSignal();
void ThrowIfStopped();

}  // namespace quell::lab
