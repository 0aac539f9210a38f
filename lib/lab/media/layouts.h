#pragma once

#include "lab/media/ffmpeg.h"
#include "lab/media/findings.h"

namespace quell::lab {

// The layout in which `encoder` keeps the most of `source` at the same speakers. Codecs disagree on
// whether one pair of surrounds is at the side or the back, so `source` may get the other name.
// Unlabelled channels that would have to be mixed throw `FileError`.
AVChannelLayout ChooseLayout(const AVCodec& encoder, AVChannelLayout& source,
                             const std::string& file, Findings& findings);

// The speakers of a labelled layout, with a single pair of surrounds counted as at the back.
std::uint64_t Speakers(const AVChannelLayout& layout);

}  // namespace quell::lab
