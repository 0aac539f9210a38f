#pragma once

#include "lab/media/decoder.h"
#include "lab/media/encoder.h"
#include "lab/plot/panels.h"
#include "quell/suppressor.h"

namespace quell::lab {

// Takes one audio track from packets through a `Suppressor` to packets, in constant memory.
class TrackCleaner {
 public:
  struct Target {
    const Container& container;
    const CodecRequest& codec;
    const std::string& file;
    Encoder::Listener listener;
    // The input's time, in microseconds, at which the output starts. With none it starts with this
    // track's first sample.
    std::optional<std::int64_t> origin;
  };

  TrackCleaner(const Demuxer& input, const AVStream& track, const Settings& settings,
               const Target& target, Findings& findings);

  // From now on, gathers spectrograms of the input and the output.
  void Plot();
  void Clean(const AVPacket& packet) { decoder_.Decode(packet); }
  void Finish();

  std::vector<Panel> Panels(const std::string& name) const;
  const Decoder& decoder() const { return decoder_; }
  const Encoder& encoder() const { return encoder_; }

 private:
  void Process(std::span<float> samples, std::int64_t timestamp);
  void FollowTimestamp(std::int64_t timestamp);
  void Encode(std::span<float> samples);
  void Show(std::span<const float> samples, Spectrogram& picture) const;

  Findings& findings_;
  Decoder decoder_;
  Suppressor suppressor_;
  Encoder encoder_;
  std::size_t channels_;
  std::size_t lead_;  // the samples of the suppressor's delay that are still to be dropped
  bool keeps_timestamps_;
  bool has_video_;
  bool names_next_gap_;  // in streaming formats, a gap is the only sign of lost packets
  std::optional<std::int64_t> origin_;  // in frames
  std::optional<std::int64_t> offset_;  // of the timestamps from the count of frames
  std::optional<Spectrogram> before_;
  std::optional<Spectrogram> after_;
};

}  // namespace quell::lab
