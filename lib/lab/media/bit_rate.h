// Bit rates of lossy codecs, in b/s for all channels of a track.
#pragma once

#include "lab/media/converter.h"
#include "lab/media/demuxer.h"

namespace quell::lab {

bool TakesBitRate(AVCodecID codec);

struct BitRate {
  std::int64_t mean = 0;  // 0 if unknown
  bool varies = false;
};

// From the packets, since many files state no rate, or only that of their first frames. A pipe has
// only what it states.
BitRate MeasureBitRate(const Demuxer& input, const AVStream& track);

// One at which speech is hard to tell from its source; 0 for Vorbis, which is set by quality.
std::int64_t GoodBitRate(AVCodecID codec, const AudioFormat& format);

// The nearest to `wanted` that the codec has.
std::int64_t AllowedBitRate(AVCodecID codec, const AudioFormat& format, std::int64_t wanted,
                            bool variable);

}  // namespace quell::lab
