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

// Leaves room for floats on a 16-bit scale, and keeps every product of two powers finite.
constexpr float kLargestSample = 65536;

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

// Calls `use` with `samples` as a pointer of the right type.
template <typename Use>
HWY_INLINE void WithType(SampleType type, void* samples, Use use) {
  switch (type) {
    case SampleType::kInt16:
      return use(static_cast<std::int16_t*>(samples));
    case SampleType::kInt32:
      return use(static_cast<std::int32_t*>(samples));
    case SampleType::kFloat:
      return use(static_cast<float*>(samples));
    case SampleType::kDouble:
      return use(static_cast<double*>(samples));
  }
}

void ImportSamples(SampleType type, void* samples, std::size_t first, int count, float* to) {
  WithType(type, samples, [&](const auto* typed) HWY_ATTR { ImportRun(typed + first, count, to); });
}

void ExportSamples(const float* from, int count, SampleType type, void* samples,
                   std::size_t first) {
  WithType(type, samples, [&](auto* typed) HWY_ATTR { ExportRun(from, count, typed + first); });
}

void Deinterleave(const float* from, int channels, int frames, Rows& rows, int position) {
  int done = 0;
  for (; channels == 2 && done + kLanes <= frames; done += kLanes) {
    V left;
    V right;
    hn::LoadInterleaved2(kFloats, from + 2 * done, left, right);
    Write(left, rows[0] + position + done);
    Write(right, rows[1] + position + done);
  }
  for (int channel = 0; channel < channels; ++channel) {
    float* to = rows[channel] + position;
    for (int n = done; n < frames; ++n) to[n] = from[n * channels + channel];
  }
}

void Interleave(const Rows& rows, int position, int channels, int frames, float* to) {
  int done = 0;
  for (; channels == 2 && done + kLanes <= frames; done += kLanes) {
    hn::StoreInterleaved2(Read(rows[0] + position + done), Read(rows[1] + position + done), kFloats,
                          to + 2 * done);
  }
  for (int channel = 0; channel < channels; ++channel) {
    const float* from = rows[channel] + position;
    for (int n = done; n < frames; ++n) to[n * channels + channel] = from[n];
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
  WithType(type, samples, [&](auto* typed) HWY_ATTR { std::fill_n(typed, count, 0); });
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(ImportSamples);
HWY_EXPORT(ExportSamples);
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
void* const* Planes(const AudioBlock& block, int channels) {
  return block.planes == nullptr && channels == 1 ? &block.interleaved : block.planes;
}

}  // namespace

SampleIo::SampleIo(int channels, int most_frames)
    : channels_(channels), interleaved_(channels > 1 ? channels * most_frames : 0) {}

void SampleIo::Import(const AudioBlock& block, std::size_t first, int frames, Rows& rows,
                      int position) {
  const auto convert = HWY_DYNAMIC_DISPATCH(ImportSamples);
  if (void* const* planes = Planes(block, channels_)) {
    for (int channel = 0; channel < channels_; ++channel) {
      convert(block.type, planes[channel], first, frames, rows[channel] + position);
    }
    return;
  }
  convert(block.type, block.interleaved, first * channels_, frames * channels_,
          interleaved_.data());
  HWY_DYNAMIC_DISPATCH(Deinterleave)(interleaved_.data(), channels_, frames, rows, position);
}

void SampleIo::Export(const Rows& rows, int position, int frames, const AudioBlock& block,
                      std::size_t first) {
  const auto convert = HWY_DYNAMIC_DISPATCH(ExportSamples);
  if (void* const* planes = Planes(block, channels_)) {
    for (int channel = 0; channel < channels_; ++channel) {
      convert(rows[channel] + position, frames, block.type, planes[channel], first);
    }
    return;
  }
  HWY_DYNAMIC_DISPATCH(Interleave)(rows, position, channels_, frames, interleaved_.data());
  convert(interleaved_.data(), frames * channels_, block.type, block.interleaved,
          first * channels_);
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
