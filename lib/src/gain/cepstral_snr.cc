// Breithaupt, Gerkmann and Martin 2008: smooths the speech power in the cepstrum, little for the
// envelope and the pitch and much for the rest, which is where musical noise lives.
#include <algorithm>
#include <cmath>
#include <vector>

#include "gain/stages.h"
#include "settings/tuning.h"
#include "spectral/real_fft.h"
#include "spectral/shared_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gain/cepstral_snr.cc"
#include <hwy/foreach_target.h>

#include "gain/amplitude-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class CepstralKernel final : public CepstralSnr {
 public:
  explicit CepstralKernel(const Framing& framing)
      : fft_(SharedTable<RealFft>(framing.fft_size())),
        rows_(kRows, framing.bins()),
        relaxation_(Rescale(0.96, kReferenceHopMs, framing)),
        pitch_alpha_(Rescale(0.15, kReferenceHopMs, framing)),
        first_pitch_(framing.rate / kHighestPitchHz),
        last_pitch_(std::min(framing.rate / kLowestPitchHz, framing.bins() - 1)) {
    // The quefrencies below are those of 16 kHz.
    const double scale = framing.rate / 16000.0;
    pitch_reach_ = static_cast<int>(std::lround(2 * scale));
    for (int n = 0; n < framing.bins(); ++n) {
      const double alpha = n < 3 * scale ? 0.2 : n < 20 * scale ? 0.4 : 0.92;
      rows_[kRestingAlpha][n] = Rescale(alpha, kReferenceHopMs, framing);
    }
    // Stretched and not renormalised: at a higher rate the peak is as much lower as it is wider.
    constexpr float kPitchFilter[] = {0.0207F, 0.0656F, 0.1664F, 0.2473F,
                                      0.2473F, 0.1664F, 0.0656F, 0.0207F};
    for (int tap = 0; tap < 8 * scale; ++tap) {
      pitch_filter_.push_back(kPitchFilter[static_cast<int>(tap / scale)]);
    }
  }

  void Reset() override { first_frame_ = true; }

  void Estimate(Powers powers, ConstRow posterior, Row prior, Scratch scratch) override {
    const int bins = prior.size();
    const Row log_speech = prior;  // until the last step turns it into the SNR
    const Row imag = scratch.TakeRow();
    float* cepstrum = scratch.TakeSamples().data();
    float* temporary = scratch.TakeSamples().data();
    const float inverse_size = 0.5F / static_cast<float>(bins - 1);
    for (int k = 0; k < bins; k += kLanes) {
      const V snr = AtLeast(Read(posterior + k) - 1.0F, kLeastSnr);
      Write(inverse_size * Log(powers.noise_scale * Read(powers.noise + k) * snr), log_speech + k);
    }
    std::fill_n(imag.data(), bins, 0.0F);
    fft_->Inverse(log_speech.data(), imag.data(), cepstrum, temporary);

    if (first_frame_) {
      rows_.Copy(kAlpha, rows_[kRestingAlpha]);
      rows_.Copy(kSmoothed, cepstrum);
      first_frame_ = false;
    }
    AdaptSmoothing(cepstrum, temporary);

    // The even extension's transform is the real part of that of its first half, doubled.
    for (int n = 0; n < bins; n += kLanes) {
      const V smoothed =
          SmoothInto(rows_[kSmoothed] + n, Read(cepstrum + n), Read(rows_[kAlpha] + n));
      Write(2.0F * smoothed, cepstrum + n);
    }
    cepstrum[0] /= 2;
    cepstrum[bins - 1] /= 2;
    std::fill(cepstrum + bins, cepstrum + 2 * (bins - 1), 0.0F);
    fft_->Forward(cepstrum, log_speech.data(), imag.data(), temporary);

    for (int k = 0; k < bins; k += kLanes) {
      const V speech = Exp(Between(kLogBias + Read(log_speech + k), -80, 80));
      const V snr = speech / (powers.noise_scale * Read(powers.noise + k));
      Write(Between(snr, kLeastSnr, kMostSnr), prior + k);
    }
  }

 private:
  static constexpr double kReferenceHopMs = 16;
  static constexpr int kLowestPitchHz = 70;
  static constexpr int kHighestPitchHz = 300;
  static constexpr float kVoicedPeak = 0.2F;
  static constexpr float kLeastSnr = 0.0019952623F;  // -27 dB
  static constexpr float kLogBias = 0.2886F;         // half of Euler's constant
  enum { kSmoothed, kAlpha, kRestingAlpha, kRows };

  void AdaptSmoothing(const float* cepstrum, float* filtered) {
    const int bins = rows_.size();
    float* alpha = rows_[kAlpha];
    for (int n = 0; n < bins; n += kLanes) {
      SmoothInto(alpha + n, Read(rows_[kRestingAlpha] + n), relaxation_);
    }
    if (cepstrum[1] <= 0) return;  // more power above than below: not a vowel

    const int count = last_pitch_ - first_pitch_ + 1;
    const int taps = static_cast<int>(pitch_filter_.size());
    V highest = Splat(0);
    for (int n = 0; n < count; n += kLanes) {
      const float* first = cepstrum + first_pitch_ + n - taps / 2;
      V sum = Splat(0);
      for (int tap = 0; tap < taps; ++tap) sum = sum + pitch_filter_[tap] * Read(first + tap);
      Write(sum, filtered + n);
      highest = hn::Max(highest, Unpadded(sum, count - n));
    }
    const float peak = hn::GetLane(hn::MaxOfLanes(kFloats, highest));
    if (peak <= kVoicedPeak) return;
    const int pitch =
        first_pitch_ + static_cast<int>(std::find(filtered, filtered + count, peak) - filtered);
    std::fill(alpha + pitch - pitch_reach_, alpha + std::min(pitch + pitch_reach_ + 1, bins),
              pitch_alpha_);
  }

  std::shared_ptr<const RealFft> fft_;
  Rows rows_;
  std::vector<float> pitch_filter_;
  float relaxation_;
  float pitch_alpha_;
  int first_pitch_;
  int last_pitch_;
  int pitch_reach_ = 0;
  bool first_frame_ = true;
};

std::unique_ptr<CepstralSnr> MakeCepstralSnr(const Framing& framing) {
  return std::make_unique<CepstralKernel>(framing);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(MakeCepstralSnr);

std::unique_ptr<CepstralSnr> MakeCepstralSnr(const Framing& framing) {
  return HWY_DYNAMIC_DISPATCH(MakeCepstralSnr)(framing);
}

}  // namespace quell
#endif
