#include "lab/media/byte_stream.h"

#include <algorithm>

namespace quell::lab {

ByteStream::ByteStream(InputFile& input, ByteRange range) : input_(&input), range_(range) {
  Open(input.seekable());
}

ByteStream::ByteStream(PendingFile& output) : output_(&output) { Open(output.seekable()); }

void ByteStream::Open(bool seekable) {
  constexpr int kBufferBytes = 1 << 16;
  const auto read = [](void* self, std::uint8_t* bytes, int size) {
    return static_cast<ByteStream*>(self)->Read(bytes, size);
  };
  // The bytes are const from FFmpeg 7 on.
  const auto write = [](void* self, auto* bytes, int size) {
    return static_cast<ByteStream*>(self)->Write(bytes, size);
  };
  const auto seek = [](void* self, std::int64_t offset, int whence) {
    return static_cast<ByteStream*>(self)->Seek(offset, whence);
  };
  auto* buffer = static_cast<std::uint8_t*>(av_malloc(kBufferBytes));
  if (buffer == nullptr) throw std::bad_alloc();
  io_ = Own(avio_alloc_context(buffer, kBufferBytes, output_ != nullptr, this, read, write, seek));
  io_->seekable = seekable ? AVIO_SEEKABLE_NORMAL : 0;
  if (seekable) io_->min_packet_size = kBufferBytes;  // only a pipe is flushed after each packet
}

void ByteStream::Rethrow() const {
  if (failure_) std::rethrow_exception(failure_);
  if (output_ != nullptr) output_->Check();
}

int ByteStream::Read(std::uint8_t* bytes, int size) noexcept {
  if (position_ >= range_.size()) return AVERROR_EOF;
  try {
    const std::size_t wanted = std::min<std::int64_t>(size, range_.size() - position_);
    const int count = static_cast<int>(input_->ReadSome(range_.start + position_, {bytes, wanted}));
    position_ += count;
    if (releases_) input_->Release(range_.start + position_);
    return count > 0 ? count : AVERROR_EOF;
  } catch (...) {
    failure_ = std::current_exception();
    return AVERROR_EXIT;
  }
}

int ByteStream::Write(const std::uint8_t* bytes, int size) noexcept {
  if (!output_->Write(position_, AsText(bytes, size))) return AVERROR(EIO);
  position_ += size;
  return size;
}

std::int64_t ByteStream::Seek(std::int64_t offset, int whence) noexcept {
  if (io_->seekable == 0)
    return whence == AVSEEK_SIZE ? 0 : AVERROR(ESPIPE);  // as FFmpeg's pipes do
  if (whence == AVSEEK_SIZE) return output_ != nullptr ? output_->size() : range_.size();
  if (whence != SEEK_SET || offset < 0) return AVERROR(EINVAL);
  return position_ = offset;
}

}  // namespace quell::lab
