#pragma once

#include <exception>

#include "lab/media/ffmpeg.h"
#include "lab/media/pending_file.h"

namespace quell::lab {

// A file as FFmpeg reads or writes it. FFmpeg gets no name, so it can take none for a URL.
class ByteStream {
 public:
  // `range` appears as the whole file.
  ByteStream(InputFile& input, ByteRange range);
  explicit ByteStream(PendingFile& output);
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  AVIOContext* io() const { return io_.get(); }
  // From now on, a pipe's bytes are dropped once FFmpeg has them.
  void ReleaseAsRead() { releases_ = true; }
  // Throws what could not pass through FFmpeg, which is C.
  void Rethrow() const;

 private:
  void Open(bool seekable);
  int Read(std::uint8_t* bytes, int size) noexcept;
  int Write(const std::uint8_t* bytes, int size) noexcept;
  std::int64_t Seek(std::int64_t offset, int whence) noexcept;

  InputFile* input_ = nullptr;
  PendingFile* output_ = nullptr;
  ByteRange range_;
  std::int64_t position_ = 0;  // within the range
  bool releases_ = false;
  std::exception_ptr failure_;
  Handle<AVIOContext> io_;
};

}  // namespace quell::lab
