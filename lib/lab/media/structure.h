// The outer structure of Ogg, MP4, AVI, ASF and MPEG audio files, where FFmpeg does not show it.
// All of these need a seekable file.
#pragma once

#include <optional>
#include <vector>

#include "lab/media/input_file.h"

namespace quell::lab {

// RFC 3533, section 6.
struct OggPage {
  static std::optional<OggPage> At(InputFile& file, std::int64_t offset);

  bool begins_stream() const { return (flags & 2) != 0; }
  bool ends_stream() const { return (flags & 4) != 0; }

  int flags;
  std::string lacing;  // the sizes of the segments; one below 255 ends a packet
  std::int64_t start;
  ByteRange body;
};

// Joined Ogg files are a chain of links, each with headers of its own.
struct OggChain {
  explicit OggChain(InputFile& file);

  std::vector<ByteRange> links;
  bool ends_within_page = false;
  bool lacks_last_page = false;
};

// ISO/IEC 14496-12, section 4.2.
struct Mp4Box {
  std::string type;
  ByteRange whole;  // as stated, so it may pass the end of the file
  ByteRange contents;
};
std::vector<Mp4Box> Mp4Boxes(InputFile& file, ByteRange parent);

// Whether one of the RIFF chunks that make up an AVI file passes its end.
bool IsAviCutShort(InputFile& file);
// Whether an ASF file is shorter than its File Properties Object says.
bool IsAsfCutShort(InputFile& file);

// What lies between the tags of an MP3 or ADTS file: ID3v2 before; APE, Lyrics3 and ID3v1 after.
ByteRange UntaggedRange(InputFile& file);

}  // namespace quell::lab
