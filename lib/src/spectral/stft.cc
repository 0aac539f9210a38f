#include "spectral/stft.h"

#include <algorithm>

#include "spectral/real_fft.h"
#include "spectral/shared_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spectral/stft.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// Returns false if nothing is left above the power floor.
bool ApplyWindow(const float* frame, const float* window, int length, float* windowed) {
  constexpr float kSilence = 1e-11F;
  V peak = Splat(0);
  for (int n = 0; n < length; n += kLanes) {
    const V value = Read(frame + n) * Read(window + n);
    Write(value, windowed + n);
    peak = hn::Max(peak, hn::Abs(value));
  }
  return !hn::AllFalse(kFloats, peak > Splat(kSilence));
}

void Periodogram(const float* real, const float* imag, int bins, float* power) {
  for (int k = 0; k < Padded(bins); k += kLanes) {
    Write(AtLeast(Square(Read(real + k)) + Square(Read(imag + k)), kPowerFloor), power + k);
  }
}

void Weigh(const Spectrum& spectrum, const float* weight, int bins, Spectrum& weighted) {
  const float* real = spectrum.real();
  const float* imag = spectrum.imag();
  float* weighted_real = weighted.real();
  float* weighted_imag = weighted.imag();
  for (int k = 0; k < bins; k += kLanes) {
    const V factor = Read(weight + k);
    Write(factor * Read(real + k), weighted_real + k);
    Write(factor * Read(imag + k), weighted_imag + k);
  }
}

void AddWindowed(const float* frame, const float* window, int length, float* sum) {
  for (int n = 0; n < length; n += kLanes) {
    Write(hn::MulAdd(Read(frame + n), Read(window + n), Read(sum + n)), sum + n);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(ApplyWindow);
HWY_EXPORT(Periodogram);
HWY_EXPORT(Weigh);
HWY_EXPORT(AddWindowed);

struct StftTables {
  explicit StftTables(const Framing& frames)
      : framing(frames),
        bins(frames.bins()),
        fft(SharedTable<RealFft>(frames.fft_size())),
        analysis(Padded(frames.length)),
        synthesis(Padded(frames.synthesis_length)) {
    std::ranges::copy(frames.AnalysisWindow(), analysis.begin());
    std::ranges::transform(frames.SynthesisWindow(), synthesis.begin(),
                           [size = frames.fft_size()](double value) { return value / size; });
  }

  Framing framing;
  int bins;
  std::shared_ptr<const RealFft> fft;
  AlignedVector<float> analysis;
  AlignedVector<float> synthesis;  // includes the inverse transform's 1 / N
};

namespace {
enum SampleRow { kWindowed, kPacked, kSynthesized, kSampleRows };
}

Stft::Stft(const Framing& framing)
    : tables_(SharedTable<StftTables>(framing)),
      samples_(kSampleRows, framing.fft_size()),
      weighted_(framing.bins()) {}

bool Stft::Analyze(const float* frame, Spectrum& spectrum) {
  const StftTables& tables = *tables_;
  if (!HWY_DYNAMIC_DISPATCH(ApplyWindow)(frame, tables.analysis.data(), tables.framing.length,
                                         samples_[kWindowed])) {
    return false;
  }
  tables.fft->Forward(samples_[kWindowed], spectrum.real(), spectrum.imag(), samples_[kPacked]);
  HWY_DYNAMIC_DISPATCH(Periodogram)
  (spectrum.real(), spectrum.imag(), tables.bins, spectrum.power());
  return true;
}

void Stft::Synthesize(const Spectrum& spectrum, const float* weight, float* sum) {
  const StftTables& tables = *tables_;
  const int length = tables.framing.synthesis_length;
  HWY_DYNAMIC_DISPATCH(Weigh)(spectrum, weight, tables.bins, weighted_);
  tables.fft->Inverse(weighted_.real(), weighted_.imag(), samples_[kSynthesized],
                      samples_[kPacked]);
  const float* newest = samples_[kSynthesized] + tables.framing.length - length;
  HWY_DYNAMIC_DISPATCH(AddWindowed)(newest, tables.synthesis.data(), length, sum);
}

}  // namespace quell
#endif
