#include "lab/jobs.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <ctime>
#include <thread>
#include <vector>

namespace quell::lab {
namespace {

std::atomic<int> stop_signal = 0;
std::atomic<std::time_t> stop_time = 0;

void AskToStop(int signal) {
  // `timeout` and some shells deliver one request twice.
  if (stop_signal.exchange(signal) == 0) {
    stop_time = std::time(nullptr);
  } else if (std::time(nullptr) > stop_time + 1) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

std::size_t UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& job,
                 const Progress& progress) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        job(index);
        if (progress) progress(++done, count);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min(count, UsableCores())) others.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void StopOnSignals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, AskToStop) == SIG_IGN && signal == SIGHUP) {
      std::signal(signal, SIG_IGN);  // nohup
    }
  }
  std::signal(SIGXFSZ, SIG_IGN);  // the write then fails, and is reported like a full disk
}

int StopSignal() { return stop_signal; }

void ThrowIfStopped() {
  if (stop_signal != 0) throw Interrupted();
}

}  // namespace quell::lab
