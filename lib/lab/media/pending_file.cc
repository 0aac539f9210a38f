#include "lab/media/pending_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "lab/jobs.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kReadBackBytes = 4 << 20;
constexpr std::size_t kBlockBytes = 1 << 16;

// Access control lists are among them. Those that need privileges are left to the system.
void CopyAttributes(const fs::path& from, int to) {
  constexpr std::size_t kLinuxLimit = 1 << 16;
  std::string names(kLinuxLimit, '\0');
  std::string value(kLinuxLimit, '\0');
  const ssize_t end = listxattr(from.c_str(), names.data(), names.size());
  for (ssize_t at = 0; at < end; at += std::strlen(&names[at]) + 1) {
    const ssize_t size = getxattr(from.c_str(), &names[at], value.data(), value.size());
    if (size >= 0) fsetxattr(to, &names[at], value.data(), size, 0);
  }
}

}  // namespace

PendingFile::PendingFile(const fs::path& path, const fs::path& model)
    : name_(path == kStandardStream ? "standard output" : path.string()) {
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (path == kStandardStream || (fs::exists(old) && !fs::is_regular_file(old))) {
    OpenPipe(path);
  } else if (!fs::exists(old)) {
    OpenBeside(path, model);
  } else if (access(path.c_str(), W_OK) == 0) {
    OpenBeside(fs::canonical(path), path);  // a symbolic link stays one
  }
  if (file_ < 0) error_ = errno;
  Check();
}

PendingFile::~PendingFile() {
  if (file_ >= 0) close(file_);
  if (pipe_ >= 0) close(pipe_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::OpenPipe(const fs::path& path) {
  seekable_ = false;
  if (path == kStandardStream) {
    pipe_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else {
    // A blocking `open` would wait for the reader of a named pipe through Ctrl-C.
    while ((pipe_ = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK)) < 0 && errno == ENXIO &&
           fs::is_fifo(path)) {
      ThrowIfStopped();
      g_usleep(G_USEC_PER_SEC / 50);
    }
  }
  if (pipe_ >= 0) file_ = memfd_create("quell", MFD_CLOEXEC);
}

void PendingFile::OpenBeside(const fs::path& path, const fs::path& model) {
  struct stat like {};
  const bool has_model =
      model != kStandardStream && stat(model.c_str(), &like) == 0 && S_ISREG(like.st_mode);
  const bool replaces = fs::exists(path);
  target_ = path;
  temporary_ = target_.parent_path() / ".quell-XXXXXX";
  file_ = g_mkstemp_full(temporary_.data(), O_RDWR | O_CLOEXEC, has_model ? 0600 : 0666);
  if (file_ < 0 || !has_model) return;

  const bool has_owner = fchown(file_, like.st_uid, like.st_gid) == 0;
  const bool has_group = has_owner || fchown(file_, -1, like.st_gid) == 0;
  keeps_owner_ = has_owner || !replaces;
  mode_t mode = like.st_mode & 0777;
  if (!has_group) mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;  // another group gains no access
  // The copy of a read-only file can be made again.
  fchmod(file_, replaces ? mode : mode | S_IWUSR);
  if (replaces) CopyAttributes(path, file_);
}

void PendingFile::MakeSeekable() {
  if (std::exchange(seekable_, true)) return;
  close(file_);
  file_ = OpenScratchFile();
  if (file_ < 0) error_ = errno;
  Check();
}

bool PendingFile::Write(std::int64_t offset, std::string_view bytes) noexcept {
  size_ = std::max(size_, offset + std::ssize(bytes));
  if (!seekable_) Send(bytes);
  while (!bytes.empty() && error_ == 0 && (seekable_ || offset < kReadBackBytes)) {
    const ssize_t written = pwrite(file_, bytes.data(), bytes.size(), offset);
    if (written < 0) {
      error_ = errno;
    } else {
      bytes.remove_prefix(written);
      offset += written;
    }
  }
  return error_ == 0;
}

void PendingFile::Send(std::string_view bytes) noexcept {
  while (!bytes.empty() && error_ == 0) {
    if (!Await(pipe_, POLLOUT)) {
      error_ = EINTR;
    } else if (const ssize_t sent = write(pipe_, bytes.data(), bytes.size()); sent >= 0) {
      bytes.remove_prefix(sent);
    } else if (errno != EAGAIN) {
      error_ = errno;
    }
  }
}

void PendingFile::Check() const {
  if (error_ == EINTR) ThrowIfStopped();
  if (error_ != 0) throw FileError(name_, Format("cannot write: %s", g_strerror(error_)));
}

void PendingFile::Commit(bool durable) {
  Check();
  if (pipe_ < 0) {
    const bool done = (!durable || fsync(file_) == 0) && close(std::exchange(file_, -1)) == 0 &&
                      rename(temporary_.c_str(), target_.c_str()) == 0;
    if (!done) error_ = errno;
  } else if (seekable_) {
    InputFile held = ReadBack();
    for (std::int64_t at = 0; at < size_ && error_ == 0; at += kBlockBytes) {
      Send(held.Read(at, kBlockBytes));
    }
  }
  Check();
  temporary_.clear();
}

}  // namespace quell::lab
