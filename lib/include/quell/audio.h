#pragma once

#include <cstddef>
#include <cstdint>

#include "quell/export.h"

namespace quell {

/// A signed sample in three bytes, the lowest first.
struct Int24 {
  std::uint8_t bytes[3];
};

/// Native-endian samples. Integers use their full range; floats have full scale at ±1.
enum class SampleType { kInt16, kInt24, kInt32, kFloat, kDouble };

constexpr SampleType TypeOf(const std::int16_t* /*samples*/) { return SampleType::kInt16; }
constexpr SampleType TypeOf(const Int24* /*samples*/) { return SampleType::kInt24; }
constexpr SampleType TypeOf(const std::int32_t* /*samples*/) { return SampleType::kInt32; }
constexpr SampleType TypeOf(const float* /*samples*/) { return SampleType::kFloat; }
constexpr SampleType TypeOf(const double* /*samples*/) { return SampleType::kDouble; }

/// A view of the caller's audio. A frame is one sample of every channel.
struct AudioBlock {
  template <typename Sample>
  static AudioBlock Interleaved(Sample* samples, std::size_t frames) noexcept {
    return {TypeOf(samples), frames, samples, nullptr};
  }
  /// `planes` has one pointer per channel.
  template <typename Sample>
  static AudioBlock Planar(Sample* const* planes, std::size_t frames) noexcept {
    return {TypeOf(planes[0]), frames, nullptr, reinterpret_cast<void* const*>(planes)};
  }

  SampleType type;
  std::size_t frames;
  void* interleaved;    ///< null for planar audio
  void* const* planes;  ///< null for interleaved audio
};

/// The same view of audio that is only read.
struct InputBlock {
  template <typename Sample>
  static InputBlock Interleaved(const Sample* samples, std::size_t frames) noexcept {
    return {TypeOf(samples), frames, samples, nullptr};
  }
  template <typename Sample>
  static InputBlock Planar(const Sample* const* planes, std::size_t frames) noexcept {
    return {TypeOf(planes[0]), frames, nullptr, reinterpret_cast<const void* const*>(planes)};
  }
  static InputBlock Of(const AudioBlock& block) noexcept {
    return {block.type, block.frames, block.interleaved, block.planes};
  }

  SampleType type;
  std::size_t frames;
  const void* interleaved;
  const void* const* planes;
};

/// The mean square of a block over all its channels, full scale being 1. It is 0 only for
/// digital silence.
QUELL_API double MeanSquare(const AudioBlock& block, int channels) noexcept;

}  // namespace quell
