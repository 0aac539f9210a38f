// Hendriks, Heusdens and Jensen 2010: the bias-corrected MMSE estimate of the noise periodogram,
// with a safety net for noise that rises. The LSA gain stands in for their tabulated one.
#include <limits>

#include "estimators/estimator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimators/mmse.cc"
#include <hwy/foreach_target.h>

#include "estimators/initial_mean-inl.h"
#include "estimators/minimum_ring-inl.h"
#include "gain/amplitude-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class Mmse final : public NoiseEstimator {
 public:
  Mmse(const Framing& framing, Rows& rows)
      : NoiseEstimator(framing, rows),
        initial_mean_(Hops(InitialMean::kSeconds)),
        ring_(rows, kRing, kSubwindows - 1),
        subwindow_hops_(Hops(kSafetyNetSeconds / kSubwindows)),
        snr_smoothing_(Rescale(kSnrSmoothing, ReferenceHopMs(Estimator::kMmse), framing)) {}

  void Tune(const Tuning& tuning) override { noise_smoothing_ = tuning.noise_smoothing; }

  void Start(bool settled) override {
    initial_mean_.Start(settled);
    ring_.Fill(rows_[kMinimum]);
    rows_.Fill(kSubwindowMinimum, kNoMinimum);
    hops_ = 0;
  }

  void Update(ConstRow power, Row /*presence*/, Scratch /*scratch*/) override {
    if (initial_mean_.Update(power, rows_[kNoise])) return;
    TrackNoise(power);
    EstimateSpeech(power);
    hops_ = (hops_ + 1) % subwindow_hops_;
    if (hops_ == 0) {
      ring_.Push(rows_[kSubwindowMinimum], rows_[kMinimum]);
      rows_.Fill(kSubwindowMinimum, kNoMinimum);
    }
  }

 private:
  static constexpr double kSnrSmoothing = 0.98;
  // The net's window moves in tenths, which needs a fifth of the memory of the whole history.
  static constexpr double kSafetyNetSeconds = 0.8;
  static constexpr int kSubwindows = 10;
  static constexpr float kNoMinimum = std::numeric_limits<float>::max();
  enum { kSpeech = kFirstOwnRow, kMinimum, kSubwindowMinimum, kRing };
  static_assert(kRing + kSubwindows <= kEstimatorRows);

  void TrackNoise(ConstRow power) {
    // B = u / (1 - exp(-u)) with u = 1 / (1 + xi), by its series; within 1e-6 on [0, 1].
    constexpr float kBias[] = {1, 1 / 2.0F, 1 / 12.0F, 0, -1 / 720.0F, 0, 1 / 30240.0F};
    const float* speech = rows_[kSpeech];
    const float* minimum = rows_[kMinimum];
    float* subwindow_minimum = rows_[kSubwindowMinimum];
    float* noise = rows_[kNoise];
    const float snr_smoothing = snr_smoothing_;
    const float noise_smoothing = noise_smoothing_;

    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const V y = Read(power + k);
      const V previous = Read(noise + k);
      const V inverse = 1.0F / previous;
      const V xi =
          Smooth(Read(speech + k) * inverse, PosteriorSnr(y, inverse) - 1.0F, snr_smoothing);
      const V bias = Polynomial(1.0F / (1.0F + AtLeast(xi, 0)), kBias);
      // With the maximum-likelihood xi, E[|N|^2 | Y] comes to min(Y, lambda).
      const V tracked = Smooth(previous, bias * hn::Min(y, previous), noise_smoothing);
      const V net = hn::Min(Read(minimum + k), LowerTo(subwindow_minimum + k, y));
      Write(hn::Max(tracked, net), noise + k);
    }
  }

  void EstimateSpeech(ConstRow power) {
    const float* noise = rows_[kNoise];
    float* speech = rows_[kSpeech];
    const float snr_smoothing = snr_smoothing_;
    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const V inverse = 1.0F / Read(noise + k);
      const V gamma = PosteriorSnr(Read(power + k), inverse);
      const V xi = DecisionDirected(Read(speech + k) * inverse, gamma, snr_smoothing);
      Write(LsaSnr(WienerGain(xi), gamma) * Read(noise + k), speech + k);
    }
  }

  InitialMean initial_mean_;
  MinimumRing ring_;
  int subwindow_hops_;
  float snr_smoothing_;
  float noise_smoothing_ = 0;
  int hops_ = 0;
};

std::unique_ptr<NoiseEstimator> MakeMmse(const Framing& framing, Rows& rows) {
  return std::make_unique<Mmse>(framing, rows);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {
QUELL_EXPORT_ESTIMATOR(MakeMmse)
}  // namespace quell
#endif
