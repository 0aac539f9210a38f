#pragma once

#include <functional>

#include "lab/media/converter.h"
#include "lab/media/demuxer.h"

namespace quell::lab {

// Turns the packets of one audio track into interleaved floats at one rate and layout, without the
// codec's delay and padding. A packet that cannot be decoded becomes silence, and a finding.
class Decoder {
 public:
  // May change the samples. `timestamp` is that of the first, in frames, or `AV_NOPTS_VALUE`.
  using Listener = std::function<void(std::span<float> samples, std::int64_t timestamp)>;

  // A rate or channel count outside the library's limits throws `FileError`.
  Decoder(const Demuxer& demuxer, const AVStream& track, Findings& findings, Listener listener);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  // Takes the packet that the demuxer read last.
  void Decode(const AVPacket& packet);
  void Finish();

  const AudioFormat& format() const { return format_; }
  std::int64_t frames() const { return frames_; }

 private:
  void Open(const AVStream& stream);
  bool Send(const AVPacket* packet);
  void TrimPadding(const AVPacket& packet);
  void CorrectVorbisEnd(const AVPacket& packet);
  void Deliver();
  void FlushConverter();
  void Emit(std::span<float> samples, std::int64_t timestamp);
  void CheckLength();
  double seconds() const { return static_cast<double>(frames_) / format_.rate; }

  const Demuxer& demuxer_;
  const AVStream& track_;
  Findings& findings_;
  Listener listener_;
  AudioFormat format_;
  Complaint complaint_;
  std::size_t link_ = 0;
  std::optional<std::pair<std::int64_t, std::int64_t>> first_packet_;  // its page and its duration
  Handle<AVCodecContext> codec_;
  Handle<AVFrame> frame_ = Own(av_frame_alloc());
  std::unique_ptr<Converter> converter_;
  std::int64_t frames_ = 0;
  std::int64_t silence_owed_ = 0;  // in frames, for bad packets since the last good one
  int bad_packets_ = 0;
  bool last_was_bad_ = false;
  bool was_narrowed_ = false;
  double first_damage_seconds_ = -1;
};

// The rate that an Opus track had before it was encoded, or else the track's own.
int OriginalRate(const AVCodecParameters& audio);

}  // namespace quell::lab
