#pragma once

#include "lab/media/demuxer.h"
#include "lab/media/sink.h"

namespace quell::lab {

// A copy of a PCM file with other samples. It keeps every chunk without knowing any.
class PcmCopy final : public Sink {
 public:
  // Not for compressed audio, nor where wrong sizes in the header cannot be corrected.
  static bool IsPossible(const Demuxer& input);

  // Before the input's first packet is read.
  PcmCopy(const Demuxer& input, PendingFile& output);

  void Write(AVPacket& packet, AVRational time_base) override;
  void Finish() override;

 private:
  void Restate(std::int64_t sample_bytes, std::int64_t tail_bytes);

  const Demuxer& input_;
  PendingFile& output_;
  Chunks chunks_;
  ByteRange samples_;
  std::string head_;
};

}  // namespace quell::lab
