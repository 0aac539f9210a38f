#include "lab/media/layouts.h"

#include <algorithm>
#include <bit>

#include "lab/message.h"

namespace quell::lab {
namespace {

constexpr std::uint64_t kSides = AV_CH_SIDE_LEFT | AV_CH_SIDE_RIGHT;
constexpr std::uint64_t kBacks = AV_CH_BACK_LEFT | AV_CH_BACK_RIGHT;

std::uint64_t SurroundsAtBack(std::uint64_t mask) {
  return (mask & (kSides | kBacks)) == kSides ? mask ^ (kSides | kBacks) : mask;
}

// Empty if the encoder takes any.
std::vector<std::uint64_t> LayoutsOf(const AVCodec& encoder) {
  switch (encoder.id) {
    case AV_CODEC_ID_OPUS:
    case AV_CODEC_ID_VORBIS:  // Vorbis I, section 4.3.9
      return {AV_CH_LAYOUT_MONO,    AV_CH_LAYOUT_STEREO,       AV_CH_LAYOUT_SURROUND,
              AV_CH_LAYOUT_QUAD,    AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK,
              AV_CH_LAYOUT_6POINT1, AV_CH_LAYOUT_7POINT1};
    case AV_CODEC_ID_AAC:  // the channel configurations; few decoders follow other layouts
      return {AV_CH_LAYOUT_MONO,    AV_CH_LAYOUT_STEREO,       AV_CH_LAYOUT_SURROUND,
              AV_CH_LAYOUT_4POINT0, AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK,
              AV_CH_LAYOUT_7POINT1};
    case AV_CODEC_ID_WMAV1:
    case AV_CODEC_ID_WMAV2:
      return {AV_CH_LAYOUT_MONO, AV_CH_LAYOUT_STEREO};
    default:
      std::vector<std::uint64_t> masks;
      for (const AVChannelLayout* one = encoder.ch_layouts; one != nullptr && one->nb_channels > 0;
           ++one) {
        masks.push_back(one->u.mask);
      }
      return masks;
  }
}

AVChannelLayout FromMask(std::uint64_t mask) {
  AVChannelLayout layout = {};
  av_channel_layout_from_mask(&layout, mask);
  return layout;
}

}  // namespace

std::uint64_t Speakers(const AVChannelLayout& layout) {
  return layout.order == AV_CHANNEL_ORDER_NATIVE ? SurroundsAtBack(layout.u.mask) : 0;
}

AVChannelLayout ChooseLayout(const AVCodec& encoder, AVChannelLayout& source,
                             const std::string& file, Findings& findings) {
  const std::vector<std::uint64_t> masks = LayoutsOf(encoder);
  const char* codec = avcodec_get_name(encoder.id);
  const std::string name = LayoutName(source);
  if (masks.empty()) return source;

  if (source.order != AV_CHANNEL_ORDER_NATIVE) {
    // Opus has a mapping for unlabelled channels, and Vorbis labels no more than eight.
    if (encoder.id == AV_CODEC_ID_OPUS ||
        (encoder.id == AV_CODEC_ID_VORBIS && source.nb_channels > 8)) {
      return source;
    }
    const auto same_count = std::ranges::find(
        masks, source.nb_channels, [](std::uint64_t mask) { return std::popcount(mask); });
    if (same_count == masks.end())
      throw FileError(file, Format("%s cannot hold %s", codec, name.c_str()));
    source = FromMask(*same_count);
    findings.losses.push_back(Format(
        "its %s have no labels, and are stored as %s%s", name.c_str(), LayoutName(source).c_str(),
        (*same_count & AV_CH_LOW_FREQUENCY) != 0 ? ", where the fourth may keep only its bass"
                                                 : ""));
    return source;
  }

  if (std::ranges::count(masks, source.u.mask) > 0) return source;
  const std::uint64_t wanted = Speakers(source);
  const std::uint64_t best = std::ranges::max(masks, {}, [&](std::uint64_t mask) {
    return std::pair(std::popcount(SurroundsAtBack(mask) & wanted), -std::popcount(mask));
  });
  const AVChannelLayout layout = FromMask(best);
  if (Speakers(layout) == wanted &&
      std::popcount(best & (AV_CH_BACK_CENTER | kSides | kBacks)) == 2) {
    return source = layout;
  }
  findings.losses.push_back(Format("%s cannot hold the layout %s, so it becomes %s", codec,
                                   name.c_str(), LayoutName(layout).c_str()));
  return layout;
}

}  // namespace quell::lab
