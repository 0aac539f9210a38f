// Gives a muxer the input's metadata in the forms that its container has.
#pragma once

#include "lab/media/containers.h"

namespace quell::lab {

// All but the technical ones.
void CopyTags(const AVDictionary* from, AVDictionary** to);

// The tags of the whole file.
void CopyFileTags(const Demuxer& input, const Container& container, AVFormatContext& muxer);

// Moved earlier by `origin`, in microseconds.
void CopyChapters(const AVFormatContext& input, std::int64_t origin, const Container& container,
                  AVFormatContext& muxer);

// For Ogg, which has a cover as a tag, and Matroska, which has it as an attachment.
void EmbedCover(const AVStream& cover, const Container& container, AVFormatContext& muxer);

}  // namespace quell::lab
