#pragma once

#include "lab/media/containers.h"
#include "lab/media/converter.h"

namespace quell::lab {

// What the user asks for in place of the input's codec and bit rate.
struct CodecRequest {
  const AVCodec* encoder = nullptr;
  std::int64_t bit_rate = 0;  // of each track, in b/s
};

// By the name of a codec or of one of FFmpeg's encoders. Throws `std::invalid_argument`.
const AVCodec* FindEncoder(const std::string& name);

// How one audio track is to be encoded.
struct Encoding {
  // In the input's own container it is as like the track as FFmpeg's encoders allow; in another, it
  // is that container's usual codec at a good quality. What must change goes into `findings`.
  Encoding(const Demuxer& input, const AVStream& track, const Container& container,
           const CodecRequest& request, Findings& findings);

  const AVCodec* encoder;
  AudioFormat format;
  // The track's layout, under the names that `format` has for the same speakers.
  AVChannelLayout source_layout;
  int bits = 0;               // of integer samples that are stored without loss
  std::int64_t bit_rate = 0;  // 0 where the codec takes none, or is set by quality
  bool variable_rate = false;
  int original_rate;
};

}  // namespace quell::lab
