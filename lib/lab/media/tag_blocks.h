#pragma once

#include "lab/media/demuxer.h"

namespace quell::lab {

// Carries the tags of an MP3, ADTS, FLAC, Ogg or MP4 file byte for byte into a file of the same
// kind. FFmpeg's own way through a dictionary joins repeated tags, and drops those that it does not
// know.
class TagBlocks {
 public:
  // Null for other kinds of file, and for pipes.
  static std::unique_ptr<TagBlocks> Of(const Demuxer& input);

  virtual ~TagBlocks() = default;

  // Before the muxer writes its header: makes it leave room.
  virtual void Reserve(AVFormatContext& muxer) const = 0;
  // After it has written its trailer.
  virtual void Restore(PendingFile& output) const = 0;
};

}  // namespace quell::lab
