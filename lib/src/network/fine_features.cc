#include "network/fine_features.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "network/fine_features.cc"
#include <hwy/foreach_target.h>

#include "network/bands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

struct Phasors {
  V cos;
  V sin;
};

HWY_INLINE Phasors ReadPhasors(const Rows& rows, int row, int k) {
  return {Read(rows[row] + k), Read(rows[row + 1] + k)};
}

HWY_INLINE void WritePhasors(Phasors value, Rows& rows, int row, int k) {
  Write(value.cos, rows[row] + k);
  Write(value.sin, rows[row + 1] + k);
}

HWY_INLINE Phasors Mean(Phasors a, Phasors b) {
  return {0.5F * (a.cos + b.cos), 0.5F * (a.sin + b.sin)};
}

// a * conj(b): the phase of `a` less that of `b`.
HWY_INLINE Phasors Less(Phasors a, Phasors b) {
  return {hn::MulAdd(a.cos, b.cos, a.sin * b.sin), hn::MulSub(a.sin, b.cos, a.cos * b.sin)};
}

void UpdateFineFeatures(ConstRow real, ConstRow imag, const Features& features,
                        std::complex<float> mid_frame_slope, Rows& rows, float* inputs) {
  using enum FineFeatures::Feature;
  using enum FineFeatures::StateRow;
  HWY_ALIGN_MAX float values[kFineFeatures][kFineBins] = {};
  const int bins = rows.size();
  const float level = features.level();
  const float empty = features.empty_power();
  const ConstRow snr = features.snr();

  for (int k = 0; k < bins; k += kLanes) {
    const V x = Unpadded(Read(real + k), bins - k);
    const V y = Unpadded(Read(imag + k), bins - k);
    const V power = Square(x) + Square(y) + empty;
    const V scale = 1.0F / hn::Sqrt(power);  // an empty bin has no phase
    const Phasors phase = {scale * x, scale * y};
    const Phasors turn = Less(phase, ReadPhasors(rows, kPhaseCos, k));
    const Phasors advance = Less(turn, ReadPhasors(rows, kCentreCos, k));
    Write(Unpadded(Scaled(Log(power) - level), bins - k), values[kLevel] + k);
    Write(Read(snr + k), values[kSnr] + k);
    Write(advance.cos, values[kAdvanceCos] + k);
    Write(advance.sin, values[kAdvanceSin] + k);
    Write(Less(turn, ReadPhasors(rows, kTurnCos, k)).cos, values[kSteadiness] + k);
    WritePhasors(phase, rows, kPhaseCos, k);
    WritePhasors(turn, rows, kTurnCos, k);
  }
  const Phasors mid_frame = {Splat(mid_frame_slope.real()), Splat(mid_frame_slope.imag())};
  for (int k = 0; k < bins; k += kLanes) {
    const Phasors phase = ReadPhasors(rows, kPhaseCos, k);
    const Phasors slope = Less(Mean(Less(phase, ReadPhasors(rows, kPhaseCos, k - 1)),
                                    Less(ReadPhasors(rows, kPhaseCos, k + 1), phase)),
                               mid_frame);
    const Phasors around =
        Mean(ReadPhasors(rows, kTurnCos, k - 1), ReadPhasors(rows, kTurnCos, k + 1));
    Write(slope.cos, values[kSlopeCos] + k);
    Write(slope.sin, values[kSlopeSin] + k);
    Write(Less(ReadPhasors(rows, kTurnCos, k), around).cos, values[kAgreement] + k);
  }
  for (int k = 0; k < kFineBins; k += kStripBins) {
    for (const float* feature : values) {
      hwy::CopyBytes<kStripBins * sizeof(float)>(feature + k, inputs);
      inputs += kStripBins;
    }
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(UpdateFineFeatures);

FineFeatures::FineFeatures(const Framing& framing)
    : rows_(kRows, std::min(kFineBins, framing.bins() - 1)) {
  const double radians_per_sample = 2 * std::numbers::pi / framing.fft_size();  // in bin 1
  mid_frame_slope_ = std::polar(1.0, -radians_per_sample * (framing.length - 1) / 2);
  for (int k = 0; k < rows_.size(); ++k) {
    rows_[kCentreCos][k] = std::cos(radians_per_sample * k * framing.hop);
    rows_[kCentreCos + 1][k] = std::sin(radians_per_sample * k * framing.hop);
  }
}

void FineFeatures::Update(ConstRow real, ConstRow imag, const Features& features) {
  QUELL_CHECK(features.snr().size() >= rows_.size());
  HWY_DYNAMIC_DISPATCH(UpdateFineFeatures)
  (real, imag, features, mid_frame_slope_, rows_, inputs_.data());
}

}  // namespace quell
#endif
