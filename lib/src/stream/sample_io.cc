#include "stream/sample_io.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stream/sample_io.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

template <typename Integer>
constexpr float kFullScale = -static_cast<float>(std::numeric_limits<Integer>::min());

template <typename D, typename Sample>
HWY_INLINE void ImportVector(D floats, const Sample* from, float* to) {
  const auto samples = hn::LoadU(hn::Rebind<Sample, D>(), from);
  if constexpr (std::is_same_v<Sample, float>) {
    const auto valid = hn::Abs(samples) <= hn::Set(floats, kLargestSample);  // false for a NaN
    hn::StoreU(hn::IfThenElseZero(valid, samples), floats, to);
  } else {
    const auto scale = hn::Set(floats, 1 / kFullScale<Sample>);
    if constexpr (std::is_same_v<Sample, std::int16_t>) {
      const auto wide = hn::PromoteTo(hn::RebindToSigned<D>(), samples);
      hn::StoreU(hn::ConvertTo(floats, wide) * scale, floats, to);
    } else {
      hn::StoreU(hn::ConvertTo(floats, samples) * scale, floats, to);
    }
  }
}

template <typename D, typename Integer>
HWY_INLINE void ExportVector(D floats, const float* from, Integer* to) {
  const hn::Rebind<Integer, D> integers;
  // Both `NearestInt` and `DemoteTo` saturate.
  const auto rounded =
      hn::NearestInt(hn::LoadU(floats, from) * hn::Set(floats, kFullScale<Integer>));
  if constexpr (std::is_same_v<Integer, std::int16_t>) {
    hn::StoreU(hn::DemoteTo(integers, rounded), integers, to);
  } else {
    hn::StoreU(rounded, integers, to);
  }
}

constexpr float kFullScale24 = 1 << 23;

template <typename D>
HWY_INLINE void ImportVector(D floats, const Int24* from, float* to) {
  const hn::Rebind<std::uint8_t, D> bytes;
  const hn::RebindToSigned<D> ints;
  hn::Vec<decltype(bytes)> low;
  hn::Vec<decltype(bytes)> middle;
  hn::Vec<decltype(bytes)> high;
  hn::LoadInterleaved3(bytes, reinterpret_cast<const std::uint8_t*>(from), low, middle, high);
  const auto wide = hn::ShiftLeft<24>(hn::PromoteTo(ints, high)) +
                    hn::ShiftLeft<16>(hn::PromoteTo(ints, middle)) +
                    hn::ShiftLeft<8>(hn::PromoteTo(ints, low));
  hn::StoreU(hn::ConvertTo(floats, wide) * hn::Set(floats, 1 / kFullScale<std::int32_t>), floats,
             to);
}

template <typename D>
HWY_INLINE void ExportVector(D floats, const float* from, Int24* to) {
  const hn::Rebind<std::uint8_t, D> bytes;
  const auto scale = hn::Set(floats, kFullScale24);
  const auto scaled =
      hn::Clamp(hn::LoadU(floats, from) * scale, hn::Neg(scale), hn::Set(floats, kFullScale24 - 1));
  const auto bits = hn::BitCast(hn::RebindToUnsigned<D>(), hn::NearestInt(scaled));
  hn::StoreInterleaved3(hn::TruncateTo(bytes, bits), hn::TruncateTo(bytes, hn::ShiftRight<8>(bits)),
                        hn::TruncateTo(bytes, hn::ShiftRight<16>(bits)), bytes,
                        reinterpret_cast<std::uint8_t*>(to));
}

// The caller's memory has no padding, so the remainder runs with one lane.
using OneFloat = hn::CappedTag<float, 1>;

template <typename Sample>
void ImportRun(const Sample* from, int count, float* to) {
  if constexpr (std::is_same_v<Sample, double>) {
    std::transform(from, from + count, to,
                   [](double sample) { return static_cast<float>(sample); });
    ImportRun(to, count, to);
  } else {
    int n = 0;
    for (; n + kLanes <= count; n += kLanes) ImportVector(kFloats, from + n, to + n);
    for (; n < count; ++n) ImportVector(OneFloat(), from + n, to + n);
  }
}

template <typename Sample>
void ExportRun(const float* from, int count, Sample* to) {
  if constexpr (std::is_floating_point_v<Sample>) {
    std::copy_n(from, count, to);
  } else {
    int n = 0;
    for (; n + kLanes <= count; n += kLanes) ExportVector(kFloats, from + n, to + n);
    for (; n < count; ++n) ExportVector(OneFloat(), from + n, to + n);
  }
}

template <typename Sample, typename Void>
using PointerTo = std::conditional_t<std::is_const_v<Void>, const Sample*, Sample*>;

// Calls `use` with `samples` as a pointer of the right type.
template <typename Void, typename Use>
HWY_INLINE void WithType(SampleType type, Void* samples, Use use) {
  switch (type) {
    case SampleType::kInt16:
      return use(static_cast<PointerTo<std::int16_t, Void>>(samples));
    case SampleType::kInt24:
      return use(static_cast<PointerTo<Int24, Void>>(samples));
    case SampleType::kInt32:
      return use(static_cast<PointerTo<std::int32_t, Void>>(samples));
    case SampleType::kFloat:
      return use(static_cast<PointerTo<float, Void>>(samples));
    case SampleType::kDouble:
      return use(static_cast<PointerTo<double, Void>>(samples));
  }
}

void ImportSamples(SampleType type, const void* samples, std::size_t first, int count, float* to) {
  WithType(type, samples, [&](const auto* typed) HWY_ATTR { ImportRun(typed + first, count, to); });
}

void ExportSamples(const float* from, int count, SampleType type, void* samples,
                   std::size_t first) {
  WithType(type, samples, [&](auto* typed) HWY_ATTR { ExportRun(from, count, typed + first); });
}

// Stereo is converted and split in one pass, a vector of frames at a time. Like `Deinterleave`, it
// writes up to a vector past `frames`.
void ImportStereo(SampleType type, const void* samples, std::size_t first, int frames, float* left,
                  float* right) {
  WithType(type, samples, [&](const auto* typed) HWY_ATTR HWY_FLATTEN {
    const auto import = [=](int n, int count) HWY_ATTR {
      HWY_ALIGN float pairs[2 * kLanes] = {};
      ImportRun(typed + 2 * (first + n), 2 * count, pairs);
      V even;
      V odd;
      hn::LoadInterleaved2(kFloats, pairs, even, odd);
      Write(even, left + n);
      Write(odd, right + n);
    };
    int n = 0;
    for (; n + kLanes <= frames; n += kLanes) import(n, kLanes);
    if (n < frames) import(n, frames - n);
  });
}

void ExportStereo(const float* left, const float* right, int frames, SampleType type, void* samples,
                  std::size_t first) {
  WithType(type, samples, [&](auto* typed) HWY_ATTR HWY_FLATTEN {
    const auto write = [=](int n, int count) HWY_ATTR {
      HWY_ALIGN float pairs[2 * kLanes];
      hn::StoreInterleaved2(Read(left + n), Read(right + n), kFloats, pairs);
      ExportRun(pairs, 2 * count, typed + 2 * (first + n));
    };
    int n = 0;
    for (; n + kLanes <= frames; n += kLanes) write(n, kLanes);
    if (n < frames) write(n, frames - n);
  });
}

// More than two channels are gathered in groups of four into `quads`, which vector loads can
// de-interleave. An incomplete last group reads into the next frame, and its spare lanes go to the
// last channel's row.
constexpr int kQuad = 4;

// Whole vectors are moved, so a row is written up to one vector past `frames`.
void Deinterleave(const float* from, int channels, int frames, Rows& rows, int position,
                  float* quads) {
  for (int first = 0; first < channels; first += kQuad) {
    const auto row = [&](int index) {
      return rows[std::min(first + index, channels - 1)] + position;
    };
    float* const to[] = {row(0), row(1), row(2), row(3)};
#pragma GCC unroll 4
    for (int n = 0; n < frames; ++n) {
      hwy::CopyBytes<kQuad * sizeof(float)>(from + n * channels + first, quads + n * kQuad);
    }
    for (int n = 0; n < frames; n += kLanes) {
      V split[kQuad];
      hn::LoadInterleaved4(kFloats, quads + n * kQuad, split[0], split[1], split[2], split[3]);
      // Backwards, so that the last channel's samples overwrite the spare lanes.
      for (int index = kQuad - 1; index >= 0; --index) Write(split[index], to[index] + n);
    }
  }
}

void Interleave(const Rows& rows, int position, int channels, int frames, float* to, float* quads) {
  // Backwards, so that the first group overwrites the last group's spare lanes.
  for (int first = (channels - 1) / kQuad * kQuad; first >= 0; first -= kQuad) {
    const auto row = [&](int index) {
      return rows[std::min(first + index, channels - 1)] + position;
    };
    const float* const from[] = {row(0), row(1), row(2), row(3)};
    for (int n = 0; n < frames; n += kLanes) {
      hn::StoreInterleaved4(Read(from[0] + n), Read(from[1] + n), Read(from[2] + n),
                            Read(from[3] + n), kFloats, quads + n * kQuad);
    }
#pragma GCC unroll 4
    for (int n = 0; n < frames; ++n) {
      hwy::CopyBytes<kQuad * sizeof(float)>(quads + n * kQuad, to + n * channels + first);
    }
  }
}

double SumOfSquares(SampleType type, void* samples, std::size_t count) {
  constexpr int kChunk = 1024;
  HWY_ALIGN float chunk[kChunk];
  double sum = 0;
  for (std::size_t first = 0; first < count; first += kChunk) {
    const int size = static_cast<int>(std::min<std::size_t>(kChunk, count - first));
    ImportSamples(type, samples, first, size, chunk);
    std::fill(chunk + size, chunk + Padded(size), 0.0F);
    V squares = Splat(0);
    for (int n = 0; n < size; n += kLanes) squares = squares + Square(Read(chunk + n));
    sum += Total(squares);
  }
  return sum;
}

void ClearSamples(SampleType type, void* samples, std::size_t count) {
  WithType(type, samples,
           [&](auto* typed) HWY_ATTR { std::memset(typed, 0, count * sizeof *typed); });
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(ImportSamples);
HWY_EXPORT(ExportSamples);
HWY_EXPORT(ImportStereo);
HWY_EXPORT(ExportStereo);
HWY_EXPORT(Deinterleave);
HWY_EXPORT(Interleave);
HWY_EXPORT(SumOfSquares);
HWY_EXPORT(ClearSamples);

namespace {

// Calls `use` with each contiguous run of samples and its length.
template <typename Use>
void ForEachRun(const AudioBlock& block, int channels, Use use) {
  if (block.planes == nullptr) return use(block.interleaved, block.frames * channels);
  for (int channel = 0; channel < channels; ++channel) use(block.planes[channel], block.frames);
}

// Mono audio is planar either way.
template <typename Block>
auto Planes(const Block& block, int channels) {
  return block.planes == nullptr && channels == 1 ? &block.interleaved : block.planes;
}

}  // namespace

SampleIo::SampleIo(int channels, int most_frames)
    : channels_(channels), scratch_(channels > 2 ? 2 : 0, (channels + 1) * Padded(most_frames)) {}

void SampleIo::Import(const InputBlock& block, std::size_t first, int frames, Rows& rows,
                      int position) {
  const auto convert = HWY_DYNAMIC_DISPATCH(ImportSamples);
  if (const auto* planes = Planes(block, channels_)) {
    for (int channel = 0; channel < channels_; ++channel) {
      convert(block.type, planes[channel], first, frames, rows[channel] + position);
    }
    return;
  }
  if (channels_ == 2) {
    return HWY_DYNAMIC_DISPATCH(ImportStereo)(block.type, block.interleaved, first, frames,
                                              rows[0] + position, rows[1] + position);
  }
  convert(block.type, block.interleaved, first * channels_, frames * channels_, scratch_[0]);
  HWY_DYNAMIC_DISPATCH(Deinterleave)
  (scratch_[0], channels_, frames, rows, position, scratch_[1]);
}

void SampleIo::Export(const Rows& rows, int position, int frames, const AudioBlock& block,
                      std::size_t first) {
  const auto convert = HWY_DYNAMIC_DISPATCH(ExportSamples);
  if (const auto* planes = Planes(block, channels_)) {
    for (int channel = 0; channel < channels_; ++channel) {
      convert(rows[channel] + position, frames, block.type, planes[channel], first);
    }
    return;
  }
  if (channels_ == 2) {
    return HWY_DYNAMIC_DISPATCH(ExportStereo)(rows[0] + position, rows[1] + position, frames,
                                              block.type, block.interleaved, first);
  }
  HWY_DYNAMIC_DISPATCH(Interleave)
  (rows, position, channels_, frames, scratch_[0], scratch_[1]);
  convert(scratch_[0], frames * channels_, block.type, block.interleaved, first * channels_);
}

void SampleIo::Clear(const AudioBlock& block) const {
  ForEachRun(block, channels_, [&](void* samples, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(ClearSamples)(block.type, samples, count);
  });
}

double MeanSquare(const AudioBlock& block, int channels) noexcept {
  double sum = 0;
  ForEachRun(block, channels, [&](void* samples, std::size_t count) {
    sum += HWY_DYNAMIC_DISPATCH(SumOfSquares)(block.type, samples, count);
  });
  return sum > 0 ? sum / static_cast<double>(block.frames * channels) : 0;
}

}  // namespace quell
#endif
