#pragma once

#include <cstddef>
#include <filesystem>

namespace quell::lab {

// An output that appears under its name whole or not at all: it is written beside its place and
// renamed by `Commit`. A device or a pipe is written directly. Failures throw `FileError`.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  // For the callbacks of C libraries: a failure is kept until `Check` or `Commit`.
  bool Write(const void* bytes, std::size_t size) noexcept;
  long Seek(long offset, int whence) noexcept;
  long Size() const noexcept;

  void Check() const;
  // With `durable` the data is on the disk before it replaces anything.
  void Commit(bool durable = false);

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;
  std::string temporary_;
  int descriptor_ = -1;
  int error_ = 0;
};

}  // namespace quell::lab
