#pragma once

#include <vector>

#include "lab/media/ffmpeg.h"

namespace quell::lab {

// Whether a tag describes the encoding, and not the recording. Those are not carried over.
bool IsTechnical(const char* key);

// One phrase for each kind of thing that `from` has and `to` lacks: tags, covers and chapters.
// Containers name tags differently, so only the values are compared. Chapters may have moved
// earlier by `origin_seconds`. Streams that `is_kept` rejects do not count.
std::vector<std::string> MissingMetadata(const AVFormatContext& from, const AVFormatContext& to,
                                         double origin_seconds = 0,
                                         const std::vector<bool>& is_kept = {});

std::string Joined(const std::vector<std::string>& parts, const char* separator = ", ");

}  // namespace quell::lab
