#pragma once

#include <deque>
#include <functional>

#include "lab/media/encoding.h"

namespace quell::lab {

// Turns interleaved floats into packets whose audio is neither early nor late.
class Encoder {
 public:
  // May take the packet's data. Its times count frames at the encoder's rate.
  using Listener = std::function<void(AVPacket&)>;

  // `rate` is that of the samples to come. `file` is named in errors.
  Encoder(const Encoding& encoding, int rate, const Container& container, std::string file,
          Listener listener);

  // From `frame` of the input on, packets are stamped `offset` frames later than their count says.
  void Shift(std::int64_t frame, std::int64_t offset);
  // May change the samples.
  void Encode(std::span<float> samples);
  void Finish(Findings& findings);

  // Describes the packets to a muxer.
  void Describe(AVStream& stream) const;
  const AVCodecContext& codec() const { return *codec_; }

 private:
  void Open(const Encoding& encoding);
  void Queue(AVFrame& converted);
  void SendQueued(int frames);
  void Send(AVFrame* frame);

  std::string file_;
  Listener listener_;
  AudioFormat format_;
  Converter converter_;
  int bits_;
  Handle<AVCodecContext> codec_;
  Handle<AVAudioFifo> queue_;
  Handle<AVPacket> packet_ = Own(av_packet_alloc());
  std::int64_t frames_sent_ = 0;
  std::int64_t packets_ = 0;
  // Where the container cannot mark the codec's delay, that delay takes the place of the first
  // frames. Those are silent in a file that came from such an encoder.
  std::int64_t unmarked_delay_ = 0;
  std::size_t samples_to_skip_ = 0;
  double skipped_energy_ = 0;
  std::deque<std::pair<std::int64_t, std::int64_t>> shifts_;
  std::int64_t shift_ = 0;
  std::int64_t last_timestamp_ = INT64_MIN;
};

}  // namespace quell::lab
