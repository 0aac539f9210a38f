#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "lab/media/input_file.h"

namespace quell::lab {

// An output that appears under its name whole or not at all: it is written beside its place and
// renamed by `Commit`. A pipe, a device or standard output is written directly. Failures throw
// `FileError`.
class PendingFile {
 public:
  // A file that is replaced keeps its mode, owner and extended attributes. A new one gets the mode
  // and owner of `model`, if that is a file.
  explicit PendingFile(const std::filesystem::path& path, const std::filesystem::path& model = {});
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  // Before the first write: a pipe then gets everything at `Commit`, from a temporary file.
  void MakeSeekable();

  // For the callbacks of C libraries, a failure is kept until `Check` or `Commit`. A pipe takes
  // only the offset `size()`.
  bool Write(std::int64_t offset, std::string_view bytes) noexcept;
  bool Append(std::string_view bytes) noexcept { return Write(size_, bytes); }
  // What was written so far; of a pipe, the first megabytes.
  InputFile ReadBack() const { return {name_, file_}; }

  void Check() const;
  // With `durable` the data is on the disk before it replaces anything.
  void Commit(bool durable = false);

  const std::string& name() const { return name_; }
  std::int64_t size() const { return size_; }
  int descriptor() const { return file_; }
  bool seekable() const { return seekable_; }
  // False if the file that is replaced has an owner whom this process cannot give files to.
  bool keeps_owner() const { return keeps_owner_; }

 private:
  void OpenPipe(const std::filesystem::path& path);
  void OpenBeside(const std::filesystem::path& path, const std::filesystem::path& model);
  void Send(std::string_view bytes) noexcept;

  std::string name_;
  std::filesystem::path target_;
  std::string temporary_;
  int file_ = -1;
  int pipe_ = -1;
  std::int64_t size_ = 0;
  bool seekable_ = true;
  bool keeps_owner_ = true;
  int error_ = 0;
};

}  // namespace quell::lab
