#pragma once

#include "lab/media/ffmpeg.h"

namespace quell::lab {

// Puts packets into an output file.
class Sink {
 public:
  virtual ~Sink() = default;

  // The packet's stream index is the input's. Its data may be taken.
  virtual void Write(AVPacket& packet, AVRational time_base) = 0;
  virtual void Finish() = 0;
};

}  // namespace quell::lab
