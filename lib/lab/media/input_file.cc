#include "lab/media/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <utility>

#include "lab/jobs.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

constexpr std::size_t kBlockBytes = 1 << 16;
constexpr std::size_t kMostHeldMib = 256;

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path == kStandardStream ? "standard input" : path.string()),
      // Without O_NONBLOCK, opening a named pipe would wait for its writer through Ctrl-C.
      descriptor_(path == kStandardStream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                          : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  Inspect();
}

InputFile::InputFile(std::string name, int descriptor)
    : name_(std::move(name)), descriptor_(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) {
  Inspect();
}

InputFile::~InputFile() { close(descriptor_); }

void InputFile::Inspect() {
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
    throw FileError(name_, g_strerror(errno));
  }
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
  if (S_ISDIR(status.st_mode)) {
    close(descriptor_);
    throw FileError(name_, "this is a folder, not a file");
  }
}

std::size_t InputFile::ReadSome(std::int64_t offset, std::span<std::uint8_t> bytes) {
  ThrowIfStopped();
  if (seekable()) {
    if (offset >= size_) return 0;
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0) throw FileError(name_, Format("cannot read: %s", g_strerror(errno)));
    return count;
  }
  while (offset - released_ >= std::ssize(received_)) {
    if (received_.size() > kMostHeldMib << 20) {
      throw FileError(name_, Format("a pipe's header may have up to %zu MiB", kMostHeldMib));
    }
    if (!ReceiveMore()) return 0;
  }
  return received_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), offset - released_);
}

std::string InputFile::Read(std::int64_t offset, std::size_t size) {
  std::string bytes(std::min<std::size_t>(size, std::max<std::int64_t>(size_ - offset, 0)), '\0');
  const std::span room(reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size());
  std::size_t done = 0;
  while (done < room.size()) {
    const std::size_t count = ReadSome(offset + done, room.subspan(done));
    if (count == 0) break;
    done += count;
  }
  bytes.resize(done);
  return bytes;
}

void InputFile::Release(std::int64_t offset) {
  const auto count = std::clamp<std::int64_t>(offset - released_, 0, std::ssize(received_));
  received_.erase(0, count);
  released_ += count;
}

void InputFile::MakeSeekable() {
  if (seekable()) return;
  const auto fail = [&] {
    return FileError(name_,
                     Format("cannot keep a copy in %s: %s", g_get_tmp_dir(), g_strerror(errno)));
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> copy(fdopen(OpenScratchFile(), "w"), fclose);
  if (copy == nullptr) throw fail();
  do {
    if (fwrite(received_.data(), 1, received_.size(), copy.get()) < received_.size()) throw fail();
    received_.clear();
  } while (ReceiveMore());
  if (fflush(copy.get()) != 0) throw fail();
  close(std::exchange(descriptor_, fcntl(fileno(copy.get()), F_DUPFD_CLOEXEC, 0)));
  Inspect();
}

bool InputFile::ReceiveMore() {
  char block[kBlockBytes];
  for (;;) {
    if (!Await(descriptor_, POLLIN)) throw Interrupted();
    const ssize_t count = read(descriptor_, block, sizeof block);
    if (count >= 0) {
      ThrowIfStopped();  // Ctrl-C also ends the writer, which must not pass for the end of the file
      received_.append(block, count);
      return count > 0;
    }
    if (errno != EAGAIN) throw FileError(name_, Format("cannot read: %s", g_strerror(errno)));
  }
}

int OpenScratchFile() {
  std::string name = std::string(g_get_tmp_dir()) + "/quell-XXXXXX";
  const int descriptor = g_mkstemp_full(name.data(), O_RDWR | O_CLOEXEC, 0600);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

bool Await(int descriptor, short events) {
  constexpr int kPatienceMs = 100;  // the signal may go to another thread
  pollfd request{descriptor, events, 0};
  while (StopSignal() == 0) {
    if (poll(&request, 1, kPatienceMs) > 0) return true;
  }
  return false;
}

}  // namespace quell::lab
