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
bool ApplyWindow(const float* frame, float offset, const float* window, int length, Row windowed) {
  constexpr float kSilence = 1e-11F;
  V peak = Splat(0);
  for (int n = 0; n < Padded(length); n += kLanes) {
    const V value = (Read(frame + n) - offset) * Read(window + n);
    Write(value, windowed + n);
    peak = hn::Max(peak, hn::Abs(value));
  }
  for (int n = Padded(length); n < windowed.size(); n += kLanes) Write(Splat(0), windowed + n);
  return !hn::AllFalse(kFloats, peak > Splat(kSilence));
}

void SquareMagnitudes(ConstRow real, ConstRow imag, Row power) {
  for (int k = 0; k < Padded(power.size()); k += kLanes) {
    Write(AtLeast(Square(Read(real + k)) + Square(Read(imag + k)), kPowerFloor), power + k);
  }
  ClearEdges(power);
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
HWY_EXPORT(SquareMagnitudes);
HWY_EXPORT(AddWindowed);

struct StftTables {
  explicit StftTables(const Framing& frames)
      : framing(frames),
        size(frames.fft_size()),
        bins(frames.bins()),
        fft(SharedTable<RealFft>(size)),
        analysis(Padded(frames.length)),
        synthesis(Padded(frames.synthesis_length)) {
    std::ranges::copy(frames.AnalysisWindow(), analysis.begin());
    std::ranges::transform(frames.SynthesisWindow(), synthesis.begin(),
                           [this](double value) { return value / size; });
  }

  Framing framing;
  int size;
  int bins;
  std::shared_ptr<const RealFft> fft;
  AlignedVector<float> analysis;
  AlignedVector<float> synthesis;  // includes the inverse transform's 1 / N
};

Stft::Stft(const Framing& framing) : tables_(SharedTable<StftTables>(framing)) {}

bool Stft::Analyze(const float* frame, float offset, const Spectrum& spectrum,
                   Scratch scratch) const {
  const StftTables& tables = *tables_;
  QUELL_CHECK(spectrum.power.size() == tables.bins);
  const Row time = scratch.TakeSamples();
  if (!HWY_DYNAMIC_DISPATCH(ApplyWindow)(frame, offset, tables.analysis.data(),
                                         tables.framing.length, time)) {
    return false;
  }
  tables.fft->Forward(time.data(), spectrum.real.data(), spectrum.imag.data(),
                      scratch.TakeSamples().data());
  HWY_DYNAMIC_DISPATCH(SquareMagnitudes)(spectrum.real, spectrum.imag, spectrum.power);
  return true;
}

void Stft::Synthesize(const Spectrum& spectrum, float* sum, Scratch scratch) const {
  const StftTables& tables = *tables_;
  QUELL_CHECK(spectrum.real.size() == tables.bins);
  const int length = tables.framing.synthesis_length;
  const Row time = scratch.TakeSamples();
  std::fill_n(time + tables.size, kVectorFloats, 0.0F);  // the window's padding reaches it
  tables.fft->Inverse(spectrum.real.data(), spectrum.imag.data(), time.data(),
                      scratch.TakeSamples().data());
  const float* newest = time + (tables.framing.length - length);
  HWY_DYNAMIC_DISPATCH(AddWindowed)(newest, tables.synthesis.data(), length, sum);
}

}  // namespace quell
#endif
