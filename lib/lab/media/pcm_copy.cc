#include "lab/media/pcm_copy.h"

namespace quell::lab {
namespace {

constexpr std::size_t kBlockBytes = 1 << 16;

std::int64_t FrameBytes(const Demuxer& input) {
  return PcmFrameBytes(*input.main_audio().codecpar);
}

}  // namespace

bool PcmCopy::IsPossible(const Demuxer& input) {
  const std::optional<Chunks>& chunks = input.chunks();
  return input.pcm() && chunks && (chunks->is_wav() || chunks->header == Chunks::Header::kRight);
}

PcmCopy::PcmCopy(const Demuxer& input, PendingFile& output)
    : input_(input),
      output_(output),
      chunks_(input.chunks().value_or(Chunks())),
      samples_(input.pcm().value_or(ByteRange())),
      head_(input.file().Read(0, samples_.start)) {
  if (chunks_.header != Chunks::Header::kRight) {
    const bool is_known = samples_.end != kUnknownSize;
    Restate(is_known ? samples_.size() / FrameBytes(input) * FrameBytes(input) : kUnknownSize / 2,
            0);
  }
  output_.Append(head_);
}

void PcmCopy::Write(AVPacket& packet, AVRational /*time_base*/) {
  output_.Append(AsText(packet.data, packet.size));
  output_.Check();
}

void PcmCopy::Finish() {
  InputFile& file = input_.file();
  const std::int64_t written = output_.size() - samples_.start;
  if (chunks_.header == Chunks::Header::kRight && samples_.size() - written < FrameBytes(input_)) {
    // Input and output are at the same offset.
    for (std::string block; !(block = file.Read(output_.size(), kBlockBytes)).empty();) {
      if (!output_.Append(block)) break;
      file.Release(output_.size());
    }
  } else if (output_.seekable() && chunks_.is_wav() && written < UINT32_MAX) {
    // Tags may follow a streamed file's samples, and after them a stray header.
    std::string tail = file.seekable() ? file.Read({samples_.end, file.size()}) : "";
    tail = std::string(written % 2, '\0') + tail.substr(0, tail.rfind("RIFF"));
    output_.Append(tail);
    Restate(written, std::ssize(tail));
    output_.Write(0, head_);
  }
  output_.Check();
}

void PcmCopy::Restate(std::int64_t sample_bytes, std::int64_t tail_bytes) {
  chunks_.Restate(head_, sample_bytes, sample_bytes / FrameBytes(input_),
                  samples_.start + sample_bytes + tail_bytes);
}

}  // namespace quell::lab
