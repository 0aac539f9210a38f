#pragma once

#include "lab/media/demuxer.h"

namespace quell::lab {

// A kind of file that can be written.
struct Container {
  enum Trait {
    kTracks = 1,   // several audio tracks, with timestamps
    kVideo = 2,    // and subtitles
    kCovers = 4,   // as streams; Ogg and Matroska have their own ways
    kStreams = 8,  // can be written to a pipe as it is made
  };

  // Null for an unknown extension.
  static const Container* Named(const std::string& extension);
  // The one that a file is in; null if that cannot be written.
  static const Container* Of(const Demuxer& input);

  bool Has(Trait trait) const { return (traits & trait) != 0; }
  bool Is(const char* muxers) const { return IsListed(muxer, muxers); }
  bool Holds(AVCodecID id) const;
  // Whether it can tell a decoder to drop an encoder's delay.
  bool MarksDelay(AVCodecID id) const;
  // The first extension, with its dot.
  std::string Name() const;

  const char* extensions;
  const char* demuxer;
  const char* muxer;
  // The usual one. 16-bit PCM stands for PCM of the source's depth.
  AVCodecID codec;
  int traits = 0;
  const char* options = "";
};

// In lower case and without the dot.
std::string Extension(const std::filesystem::path& path);

}  // namespace quell::lab
