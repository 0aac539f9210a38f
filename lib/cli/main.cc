#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "cli/commands.h"

namespace quell::cli {
namespace {

// Drawn only on a terminal, and wiped at the end.
class ProgressBar {
 public:
  ~ProgressBar() {
    if (shown_ >= 0) std::fputs("\r\033[K", stderr);
  }

  void Show(std::size_t done, std::size_t total) {
    constexpr int kWidth = 40;
    if (!on_terminal_) return;
    const int percent = static_cast<int>(100 * std::min(done, total) / total);
    const std::scoped_lock lock(mutex_);
    if (percent <= shown_) return;
    shown_ = percent;
    const std::string bar(percent * kWidth / 100, '#');
    std::fprintf(stderr, "\r[%-*s] %3d %%", kWidth, bar.c_str(), percent);
  }

 private:
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  std::mutex mutex_;
  int shown_ = -1;
};

std::string RunToText(const Options& options, lab::Remarks& remarks) {
  ProgressBar bar;
  const Result result =
      Run(options, remarks, [&](std::size_t done, std::size_t total) { bar.Show(done, total); });
  return options.json ? AsJson(result, remarks) : AsText(result);
}

bool SendsAudioToStandardOutput(const Options& options) {
  return !options.paths.empty() &&
         (options.paths.back() == "-" || options.paths.back() == "/dev/stdout");
}

int Main(const Options& options) {
  lab::StopOnSignals();
  lab::Remarks remarks;
  int failure = EXIT_FAILURE;
  try {
    const std::string text = RunToText(options, remarks);
    FILE* out = SendsAudioToStandardOutput(options) ? stderr : stdout;
    if (std::fputs(text.c_str(), out) < 0 || std::fflush(out) != 0) {
      remarks.errors.push_back(std::string("cannot print the result: ") + std::strerror(errno));
    }
  } catch (const std::bad_alloc&) {
    remarks.errors.emplace_back(
        "out of memory; eval and tune hold whole files, so use shorter ones");
  } catch (const std::exception& error) {
    remarks.errors.emplace_back(error.what());
    const auto* refusal = dynamic_cast<const Error*>(&error);
    if (dynamic_cast<const std::invalid_argument*>(&error) != nullptr ||
        (refusal != nullptr && refusal->status() != Status::kBadPreset)) {
      failure = kUsageError;
    }
  }
  for (const std::string& note : remarks.notes)
    std::fprintf(stderr, "quell: note: %s\n", note.c_str());
  for (const std::string& error : remarks.errors)
    std::fprintf(stderr, "quell: %s\n", error.c_str());
  if (lab::StopSignal() != 0) return 128 + lab::StopSignal();
  return remarks.errors.empty() ? EXIT_SUCCESS : failure;
}

}  // namespace
}  // namespace quell::cli

int main(int argc, char** argv) { return quell::cli::Main(quell::cli::ParseArguments(argc, argv)); }
