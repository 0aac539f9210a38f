#pragma once

#include <filesystem>
#include <span>

#include "lab/media/bytes.h"

namespace quell::lab {

inline constexpr std::string_view kStandardStream = "-";
inline constexpr std::int64_t kUnknownSize = INT64_MAX;

// The bytes of a local file, a pipe or standard input, by offset. What a pipe has delivered can be
// read again until `Release`. Failures throw `FileError`, and a stop by signal ends any wait.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  // Reads through a copy of `descriptor`.
  InputFile(std::string name, int descriptor);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // Waits for one byte at most. Returns the count: 0 at the end.
  std::size_t ReadSome(std::int64_t offset, std::span<std::uint8_t> bytes);
  // Shorter than `size` only at the end.
  std::string Read(std::int64_t offset, std::size_t size);
  std::string Read(ByteRange range) { return Read(range.start, range.size()); }
  // Promises that nothing before `offset` is read again.
  void Release(std::int64_t offset);
  // Moves all of a pipe into a temporary file. Nothing may have been released.
  void MakeSeekable();

  const std::string& name() const { return name_; }
  std::int64_t size() const { return size_; }  // `kUnknownSize` for a pipe
  bool seekable() const { return size_ != kUnknownSize; }

 private:
  void Inspect();
  bool ReceiveMore();

  std::string name_;
  int descriptor_;
  std::int64_t size_ = kUnknownSize;
  std::string received_;
  std::int64_t released_ = 0;  // the offset of `received_`
};

// A file without a name in the temporary folder; -1 on failure, with `errno` set.
int OpenScratchFile();
// Waits for `poll` events. Returns false after a stop by signal.
bool Await(int descriptor, short events);

}  // namespace quell::lab
