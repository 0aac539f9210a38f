#pragma once

#include "lab/media/ffmpeg.h"

namespace quell::lab {

struct AudioFormat {
  int channels() const { return layout.nb_channels; }
  bool operator==(const AudioFormat& other) const {
    return rate == other.rate && type == other.type &&
           av_channel_layout_compare(&layout, &other.layout) == 0;
  }

  int rate = 0;
  AVChannelLayout layout = {};  // a `PlainLayout`
  AVSampleFormat type = AV_SAMPLE_FMT_FLT;
};

// A layout that can be copied: a mask of speakers, or else a count of unlabelled channels. One or
// two of those are mono or stereo.
AVChannelLayout PlainLayout(const AVChannelLayout& layout);

// Changes the sample type, rate and layout of a stream, without delay. Integers are rounded and
// saturate. `file` is named in errors.
class Converter {
 public:
  Converter(const AudioFormat& from, const AudioFormat& to, std::string file);

  // Null `planes` end the stream. The result is valid until the next call.
  AVFrame& Convert(const std::uint8_t* const* planes, int frames);

  const AudioFormat& from() const { return from_; }

 private:
  AudioFormat from_;
  AudioFormat to_;
  std::string file_;
  Handle<SwrContext> resampler_;
  Handle<AVFrame> output_;
  int capacity_ = 0;
};

Handle<AVFrame> NewFrame(const AudioFormat& format, int frames);

}  // namespace quell::lab
