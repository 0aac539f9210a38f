// Minima-controlled recursive averaging (Cohen and Berdugo 2002): speech is where the smoothed
// spectrum stands well above its recent minimum.
#include "estimators/estimator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimators/mcra.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class Mcra final : public NoiseEstimator {
 public:
  Mcra(const Framing& framing, Rows& rows)
      : NoiseEstimator(framing, rows),
        alpha_p_(Rescale(kAlphaP, ReferenceHopMs(Estimator::kMcra), framing)),
        window_hops_(Hops(kWindowSeconds)) {}

  void Tune(const Tuning& tuning) override {
    alpha_s_ = tuning.spectrum_smoothing;
    alpha_d_ = tuning.noise_smoothing;
  }

  void Start(bool /*settled*/) override {
    for (const int row : {kSmoothed, kMinimum, kNextMinimum}) rows_.Copy(row, rows_[kNoise]);
    hops_ = 0;
  }

  void Update(ConstRow power, Row presence, Scratch /*scratch*/) override {
    hops_ = (hops_ + 1) % window_hops_;
    if (hops_ == 0) {  // the search that began a window ago takes over
      rows_.Copy(kMinimum, rows_[kNextMinimum]);
      rows_.Fill(kNextMinimum, std::numeric_limits<float>::max());
    }
    float* smoothed = rows_[kSmoothed];
    float* minimum = rows_[kMinimum];
    float* next_minimum = rows_[kNextMinimum];
    float* smoothed_presence = rows_[kPresence];
    float* noise = rows_[kNoise];
    const float alpha_s = alpha_s_;
    const float alpha_p = alpha_p_;
    const float alpha_d = alpha_d_;

    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const V s = SmoothInto(smoothed + k, SmoothAcrossBins(power + k), alpha_s);
      LowerTo(next_minimum + k, s);
      const auto speech = s > kDelta * LowerTo(minimum + k, s);
      const V p = SmoothInto(smoothed_presence + k, hn::IfThenElseZero(speech, Splat(1)), alpha_p);
      Write(SmoothUnlessPresent(Read(noise + k), Read(power + k), alpha_d, p), noise + k);
    }
    std::copy_n(smoothed_presence, bins(), presence.data());
  }

 private:
  static constexpr double kAlphaP = 0.2;
  static constexpr double kWindowSeconds = 1;
  static constexpr float kDelta = 5;
  enum { kSmoothed = kFirstOwnRow, kMinimum, kNextMinimum, kPresence };

  float alpha_s_ = 0;
  float alpha_d_ = 0;
  float alpha_p_;
  int window_hops_;
  int hops_ = 0;
};

std::unique_ptr<NoiseEstimator> MakeMcra(const Framing& framing, Rows& rows) {
  return std::make_unique<Mcra>(framing, rows);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {
QUELL_EXPORT_ESTIMATOR(MakeMcra)
}  // namespace quell
#endif
