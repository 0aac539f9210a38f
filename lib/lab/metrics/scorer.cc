#include "lab/metrics/scorer.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <utility>

#include "lab/jobs.h"
#include "lab/media/pending_file.h"
#include "lab/media/plain_wav.h"
#include "lab/message.h"
#include "lab/temporary_folder.h"

namespace quell::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestAnswer = 200;
// After Ctrl-C, a scorer that hangs is not waited for any longer than this.
constexpr int kSecondsOnceStopped = 5;

void WriteWav(const fs::path& path, Samples samples, int rate, float gain) {
  unlink(path.c_str());  // replacing a file would make the file system write it out
  PendingFile file(path);
  file.Append(PlainWav(samples, rate, gain));
  file.Commit();
}

}  // namespace

class Scorer::Process {
 public:
  explicit Process(std::string command) : command_(std::move(command)) {
    g_auto(GStrv) words = nullptr;
    g_autoptr(GError) error = nullptr;
    if (!g_shell_parse_argv(command_.c_str(), nullptr, &words, &error)) Fail(error->message);
    // Sockets, since writing to a pipe whose reader has died raises a signal.
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) Fail(g_strerror(errno));
    // In a process group of its own it outlives Ctrl-C, and can still score the best so far.
    const bool started = g_spawn_async_with_fds(
        nullptr, words, nullptr,
        static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD),
        [](gpointer) { setsid(); }, nullptr, &pid_, ends[1], ends[1], -1, &error);
    close(ends[1]);
    socket_ = ends[0];
    if (!started) {
      close(socket_);
      Fail(error->message);
    }
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    // It gets end-of-file and half a second to exit, and is then killed.
    shutdown(socket_, SHUT_WR);
    pollfd hang_up{socket_, 0, 0};
    poll(&hang_up, 1, 500);
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
    close(socket_);
  }

  double Score(const SignalPair& pair, int patience_seconds) {
    float peak = 1;
    for (const Samples samples : {pair.clean, pair.processed}) {
      for (const float sample : samples) peak = std::max(peak, std::abs(sample));
    }
    const fs::path clean = folder_.path() / "clean.wav";
    const fs::path processed = folder_.path() / "processed.wav";
    WriteWav(clean, pair.clean, pair.rate, 1 / peak);
    WriteWav(processed, pair.processed, pair.rate, 1 / peak);
    const std::string request = clean.string() + '\t' + processed.string() + '\n';
    send(socket_, request.data(), request.size(), MSG_NOSIGNAL);  // a failure shows in the answer

    std::string answer = Answer(patience_seconds + static_cast<int>(pair.clean.size() / pair.rate));
    const char* text = g_strstrip(answer.data());
    char* end = nullptr;
    const double score = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0' || std::isinf(score)) {
      const g_autofree gchar* printable = g_strescape(text, nullptr);
      Fail(Format("it answered \"%s\", which is not one number", printable));
    }
    return score;
  }

 private:
  std::string Answer(int seconds) {
    std::string answer;
    int waited = 0;
    while (answer.find('\n') == std::string::npos && answer.size() < kLongestAnswer) {
      pollfd readable{socket_, POLLIN, 0};
      if (poll(&readable, 1, 1000) <= 0) {
        if (++waited >= kSecondsOnceStopped) ThrowIfStopped();
        if (waited < seconds) continue;
        Fail(Format("it did not answer within %d s; it must flush each line", seconds));
      }
      char bytes[kLongestAnswer];
      const ssize_t count = read(socket_, bytes, sizeof bytes);
      if (count <= 0) Fail("it ended without an answer");
      answer.append(bytes, count);
    }
    return answer;
  }

  [[noreturn]] void Fail(const std::string& cause) const {
    throw std::runtime_error("the scorer '" + command_ + "' failed: " + cause);
  }

  std::string command_;
  TemporaryFolder folder_;
  GPid pid_ = 0;
  int socket_ = -1;
};

Scorer::Scorer(std::string command, int patience_seconds)
    : command_(std::move(command)), patience_seconds_(patience_seconds) {
  idle_.push_back(std::make_unique<Process>(command_));  // a wrong command fails before any work
}

Scorer::~Scorer() = default;

double Scorer::Score(const SignalPair& pair) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.push_back(std::make_unique<Process>(command_));
  std::unique_ptr<Process> process = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();

  const double score = process->Score(pair, patience_seconds_);
  lock.lock();
  idle_.push_back(std::move(process));
  return score;
}

}  // namespace quell::lab
