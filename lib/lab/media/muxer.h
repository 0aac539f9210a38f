#pragma once

#include <map>

#include "lab/media/encoder.h"
#include "lab/media/sink.h"
#include "lab/media/tag_blocks.h"

namespace quell::lab {

// Writes new audio, and all else of the input that the container holds, untouched. What it does
// not hold goes into `findings`: whole streams at once, and metadata at `Finish`, when the output
// is read back.
class Muxer final : public Sink {
 public:
  // `encoders` go by the input's stream index. `origin` is the input's time, in microseconds, at
  // which the output starts.
  Muxer(const Demuxer& input, const std::map<int, const Encoder*>& encoders, std::int64_t origin,
        const Container& container, PendingFile& output, Findings& findings);

  // Drops the packets of streams that were left out.
  void Write(AVPacket& packet, AVRational time_base) override;
  void Finish() override;

 private:
  void AddStream(const AVStream& source);
  bool Holds(const AVStream& source) const;
  AVStream& NewStreamLike(const AVStream& source);
  void CopyStream(const AVStream& source);
  void SetOptions();
  void RestateWave64();
  void CompareWithInput();
  void Check(int status) const;

  const Demuxer& input_;
  std::map<int, const Encoder*> encoders_;
  std::int64_t origin_;
  const Container& container_;
  bool same_container_;
  PendingFile& output_;
  Findings& findings_;
  std::unique_ptr<TagBlocks> tag_blocks_;
  std::unique_ptr<ByteStream> bytes_;
  Handle<AVFormatContext> format_;
  std::map<int, AVStream*> streams_;  // by the input's index
  std::vector<bool> is_kept_;
  std::int64_t bytes_written_ = 0;  // of packets
};

}  // namespace quell::lab
