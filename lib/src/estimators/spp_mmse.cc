// Gerkmann and Hendriks 2012: the expected noise power, given a speech presence probability that
// assumes a fixed a priori SNR.
#include "estimators/estimator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimators/spp_mmse.cc"
#include <hwy/foreach_target.h>

#include "estimators/initial_mean-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class SppMmse final : public NoiseEstimator {
 public:
  SppMmse(const Framing& framing, Rows& rows)
      : NoiseEstimator(framing, rows),
        initial_mean_(Hops(InitialMean::kSeconds)),
        presence_smoothing_(
            Rescale(kPresenceSmoothing, ReferenceHopMs(Estimator::kSppMmse), framing)) {}

  void Tune(const Tuning& tuning) override { noise_smoothing_ = tuning.noise_smoothing; }

  void Start(bool settled) override {
    initial_mean_.Start(settled);
    rows_.Fill(kMeanPresence, 0.5F);
  }

  void Update(ConstRow power, Row presence, Scratch /*scratch*/) override {
    float* noise = rows_[kNoise];
    if (initial_mean_.Update(power, noise)) return;
    float* mean_presence = rows_[kMeanPresence];
    const float presence_smoothing = presence_smoothing_;
    const float noise_smoothing = noise_smoothing_;

    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const V y = Read(power + k);
      const V previous = Read(noise + k);
      const V v = AtMost(y / previous * (kSpeechSnr / (1 + kSpeechSnr)), 60);
      V p = 1.0F / (1.0F + (1 + kSpeechSnr) * Exp(hn::Neg(v)));
      // Where p stays at 1 the estimate would never move again.
      const auto stuck = SmoothInto(mean_presence + k, p, presence_smoothing) > Splat(kStuck);
      p = hn::IfThenElse(stuck, AtMost(p, kStuck), p);
      Write(p, presence + k);
      Write(SmoothUnlessPresent(previous, y, noise_smoothing, p), noise + k);
    }
  }

 private:
  static constexpr float kSpeechSnr = 31.622777F;  // 15 dB
  static constexpr double kPresenceSmoothing = 0.9;
  static constexpr float kStuck = 0.99F;
  enum { kMeanPresence = kFirstOwnRow };

  InitialMean initial_mean_;
  float presence_smoothing_;
  float noise_smoothing_ = 0;
};

std::unique_ptr<NoiseEstimator> MakeSppMmse(const Framing& framing, Rows& rows) {
  return std::make_unique<SppMmse>(framing, rows);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {
QUELL_EXPORT_ESTIMATOR(MakeSppMmse)
}  // namespace quell
#endif
