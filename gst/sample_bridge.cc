#include "sample_bridge.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>
#include <span>

#include "quell/suppressor.h"

namespace quell::gst {
namespace {

std::optional<SampleType> LibraryType(GstAudioFormat format) {
  switch (format) {
    case GST_AUDIO_FORMAT_S16:
      return SampleType::kInt16;
    case GST_AUDIO_FORMAT_S24LE:
      return SampleType::kInt24;
    case GST_AUDIO_FORMAT_S32:
      return SampleType::kInt32;
    case GST_AUDIO_FORMAT_F32:
      return SampleType::kFloat;
    case GST_AUDIO_FORMAT_F64:
      return SampleType::kDouble;
    default:
      return std::nullopt;
  }
}

// Packing truncates. Adding half an LSB first, with saturation, makes it round.
void AddHalfStep(std::span<std::int32_t> samples, int depth) {
  const std::int32_t half_step = 1 << (31 - depth);
  const std::int32_t ceiling = std::numeric_limits<std::int32_t>::max() - half_step;
  for (std::int32_t& sample : samples) sample = std::min(sample, ceiling) + half_step;
}

}  // namespace

GstCaps* SampleBridge::NewCaps() {
  // Negotiation prefers the first: those that need no unpacking.
  GstCaps* caps = gst_caps_from_string(
      "audio/x-raw, layout={interleaved, non-interleaved}, format={"                           //
      GST_AUDIO_NE(F32) "," GST_AUDIO_NE(S16) "," GST_AUDIO_NE(S32) "," GST_AUDIO_NE(F64) ","  //
      GST_AUDIO_NE(S24) "," GST_AUDIO_NE(S24_32) ","                                           //
      GST_AUDIO_OE(F32) "," GST_AUDIO_OE(S16) "," GST_AUDIO_OE(S32) "," GST_AUDIO_OE(F64) ","  //
      GST_AUDIO_OE(S24_32) "," GST_AUDIO_OE(S24) ", U8}");
  gst_caps_set_simple(caps, "rate", GST_TYPE_INT_RANGE, kMinRate, kMaxRate,  //
                      "channels", GST_TYPE_INT_RANGE, 1, kMaxChannels, nullptr);
  return caps;
}

SampleBridge::SampleBridge(const GstAudioInfo& info, std::size_t scratch_frames)
    : format_(info.finfo),
      channels_(info.channels),
      channels_per_plane_(info.layout == GST_AUDIO_LAYOUT_INTERLEAVED ? info.channels : 1),
      planes_(channels_ / channels_per_plane_) {
  if (const auto type = LibraryType(format_->format)) {
    type_ = *type;
    max_frames_ = std::numeric_limits<std::size_t>::max();
    return;
  }
  const bool is_float = GST_AUDIO_FORMAT_INFO_IS_FLOAT(format_);
  type_ = is_float ? SampleType::kDouble : SampleType::kInt32;
  max_frames_ = scratch_frames;
  const std::size_t plane_bytes =
      scratch_frames * channels_per_plane_ * (is_float ? sizeof(double) : sizeof(std::int32_t));
  scratch_.resize(plane_bytes * planes_.size());
  for (int plane = 0; plane < std::ssize(planes_); ++plane) {
    planes_[plane] = &scratch_[plane * plane_bytes];
  }
}

double SampleBridge::MeanSquare(const MappedAudio& audio) {
  double sum = 0;
  for (std::size_t done = 0; done < audio.frames();) {
    const std::size_t frames = std::min(audio.frames() - done, max_frames_);
    sum += quell::MeanSquare(Unpack(audio, done, frames), channels_) * frames;
    done += frames;
  }
  return sum / audio.frames();
}

AudioBlock SampleBridge::Unpack(const MappedAudio& audio, std::size_t first, std::size_t frames) {
  for (int plane = 0; plane < std::ssize(planes_); ++plane) {
    if (scratch_.empty()) {
      planes_[plane] = audio.At(plane, first);
    } else {
      // Without the flag the new low bits are filled in, and silence would not stay 0.
      format_->unpack_func(format_, GST_AUDIO_PACK_FLAG_TRUNCATE_RANGE, planes_[plane],
                           audio.At(plane, first), frames * channels_per_plane_);
    }
  }
  if (planes_.size() == 1) return {type_, frames, planes_[0], nullptr};
  return {type_, frames, nullptr, planes_.data()};
}

void SampleBridge::Pack(const MappedAudio& audio, std::size_t first, std::size_t frames) {
  const std::size_t samples = frames * channels_per_plane_;
  for (int plane = 0; plane < std::ssize(planes_); ++plane) {
    if (type_ == SampleType::kInt32 && format_->depth < 32) {
      AddHalfStep({static_cast<std::int32_t*>(planes_[plane]), samples}, format_->depth);
    }
    format_->pack_func(format_, GST_AUDIO_PACK_FLAG_NONE, planes_[plane], audio.At(plane, first),
                       samples);
  }
}

}  // namespace quell::gst
