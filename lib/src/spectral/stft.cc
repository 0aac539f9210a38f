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
bool ApplyWindow(const float* frame, const float* window, int length, int size, float* windowed) {
  constexpr float kSilence = 1e-11F;
  V peak = Splat(0);
  for (int n = 0; n < Padded(length); n += kLanes) {
    const V value = Read(frame + n) * Read(window + n);
    Write(value, windowed + n);
    peak = hn::Max(peak, hn::Abs(value));
  }
  for (int n = Padded(length); n < size; n += kLanes) Write(Splat(0), windowed + n);
  return !hn::AllFalse(kFloats, peak > Splat(kSilence));
}

void Periodogram(const float* real, const float* imag, int bins, float* power) {
  for (int k = 0; k < Padded(bins); k += kLanes) {
    Write(AtLeast(Square(Read(real + k)) + Square(Read(imag + k)), kPowerFloor), power + k);
  }
  ClearEdges(power, bins);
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

bool Stft::Analyze(const float* frame, const Workspace& work) const {
  const StftTables& tables = *tables_;
  float* time = work.samples(0);
  if (!HWY_DYNAMIC_DISPATCH(ApplyWindow)(frame, tables.analysis.data(), tables.framing.length,
                                         tables.size, time)) {
    return false;
  }
  tables.fft->Forward(time, work.real, work.imag, work.samples(1));
  HWY_DYNAMIC_DISPATCH(Periodogram)(work.real, work.imag, tables.bins, work.power);
  return true;
}

void Stft::Synthesize(const Workspace& work, const float* weight, float* sum) const {
  const StftTables& tables = *tables_;
  const int length = tables.framing.synthesis_length;
  float* time = work.samples(0);
  std::fill_n(time + tables.size, kVectorFloats, 0.0F);  // the window's padding reaches it
  tables.fft->Inverse(work.real, work.imag, weight, time, work.samples(1));
  const float* newest = time + tables.framing.length - length;
  HWY_DYNAMIC_DISPATCH(AddWindowed)(newest, tables.synthesis.data(), length, sum);
}

}  // namespace quell
#endif
