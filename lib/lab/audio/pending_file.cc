#include "lab/audio/pending_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "lab/message.h"

namespace quell::lab {

namespace fs = std::filesystem;

PendingFile::PendingFile(fs::path path) : path_(std::move(path)) {
  std::error_code ignored;
  const fs::file_status old = fs::status(path_, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!fs::exists(old) || access(path_.c_str(), W_OK) == 0) {
    target_ = fs::exists(old) ? fs::canonical(path_) : path_;  // a symbolic link stays one
    temporary_ = target_.parent_path() / ".quell-XXXXXX";
    descriptor_ = g_mkstemp_full(temporary_.data(), O_WRONLY | O_CLOEXEC,
                                 fs::exists(old) ? static_cast<int>(old.permissions()) : 0666);
  }
  if (descriptor_ < 0) error_ = errno;
  Check();
}

PendingFile::~PendingFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

bool PendingFile::Write(const void* bytes, std::size_t size) noexcept {
  for (std::size_t done = 0; done < size && error_ == 0;) {
    const ssize_t written = write(descriptor_, static_cast<const char*>(bytes) + done, size - done);
    if (written < 0) {
      error_ = errno;
    } else {
      done += written;
    }
  }
  return error_ == 0;
}

long PendingFile::Seek(long offset, int whence) noexcept {
  const long position = lseek(descriptor_, offset, whence);
  if (position < 0 && error_ == 0) error_ = errno;
  return position;
}

long PendingFile::Size() const noexcept {
  struct stat status {};
  return fstat(descriptor_, &status) == 0 ? status.st_size : 0;
}

void PendingFile::Check() const {
  if (error_ != 0) throw FileError(path_, Format("cannot write: %s", g_strerror(error_)));
}

void PendingFile::Commit(bool durable) {
  Check();
  const bool done = (!durable || fsync(descriptor_) == 0) &&
                    close(std::exchange(descriptor_, -1)) == 0 &&
                    (temporary_.empty() || rename(temporary_.c_str(), target_.c_str()) == 0);
  if (!done) error_ = errno;
  Check();
  temporary_.clear();
}

}  // namespace quell::lab
