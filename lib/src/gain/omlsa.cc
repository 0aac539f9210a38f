// Cohen and Berdugo 2001: the LSA gain where speech is present, the floor where it is not, and a
// geometric mean between. The floor, their G_min, is `max-attenuation`.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "gain/stages.h"
#include "settings/tuning.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gain/omlsa.cc"
#include <hwy/foreach_target.h>

#include "gain/amplitude-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class OmlsaKernel final : public Omlsa {
 public:
  explicit OmlsaKernel(const Framing& framing)
      : smoothed_(1, framing.bins()),
        smoothing_(Rescale(kSmoothing, kReferenceHopMs, framing)),
        first_bin_(static_cast<int>(std::lround(kFrameLowHz / framing.bin_hz()))),
        end_bin_(std::min(static_cast<int>(kFrameHighHz / framing.bin_hz()) + 1, framing.bins())) {
    const int half =
        std::min(static_cast<int>(std::lround(kGlobalReachHz / framing.bin_hz())), Rows::kMargin);
    for (int i = 1; i <= 2 * half + 1; ++i) {
      global_window_.push_back((1 - std::cos(std::numbers::pi * i / (half + 1))) / (2 * half + 2));
    }
  }

  void Reset() override {
    smoothed_.Clear();
    frame_db_ = kAbsentDb;
    peak_db_ = 0;
  }

  void Apply(Powers powers, Snrs snrs, float floor, Row gain, Row speech) override {
    // G_H1. It, not the final gain, feeds the next frame's a priori SNR.
    quell::ApplyGainRule(GainRule::kLsa, powers, snrs, gain, speech);
    float* zeta = smoothed_[0];
    for (int k = 0; k < gain.size(); k += kLanes) {
      SmoothInto(zeta + k, Unpadded(Read(snrs.prior + k), gain.size() - k), smoothing_);
    }
    const float in_frame = PresenceInFrame();
    const float log_floor = std::log(floor);
    const int taps = static_cast<int>(global_window_.size());

    for (int k = 0; k < gain.size(); k += kLanes) {
      V global = Splat(0);
      for (int i = 0; i < taps; ++i)
        global = global + global_window_[i] * Read(zeta + k - taps / 2 + i);
      const V local = SmoothAcrossBins(zeta + k);
      const V q = 1.0F - Ramp(Decibels(local)) * Ramp(Decibels(global)) * in_frame;
      const V xi = Read(snrs.prior + k);
      const V v = WienerGain(xi) * Read(snrs.posterior + k);
      const V p = hn::IfThenElseZero(q < Splat(kSurelyAbsent), ConditionalPresence(q, xi, v));
      Write(Exp(p * Log(Read(gain + k)) + (1.0F - p) * log_floor), gain + k);
    }
  }

 private:
  static constexpr double kReferenceHopMs = 8;
  static constexpr double kSmoothing = 0.7;
  static constexpr double kGlobalReachHz = 15 * 31.25;
  static constexpr double kFrameLowHz = 50;
  static constexpr double kFrameHighHz = 10000;
  static constexpr float kAbsentDb = -10;
  static constexpr float kPresentDb = -5;
  static constexpr float kLeastPresence = 0.005F;
  static constexpr float kSurelyAbsent = 0.9F;

  static HWY_INLINE V Decibels(V ratio) {
    return (10 / std::numbers::ln10_v<float>)*Log(AtLeast(ratio, 1e-10F));
  }
  static HWY_INLINE V Ramp(V db) {
    const V share = Between((db - kAbsentDb) * (1 / (kPresentDb - kAbsentDb)), 0, 1);
    return kLeastPresence + (1 - kLeastPresence) * share;
  }

  // P_frame: 1 while the frame's SNR rises, then falling with its distance from the peak.
  float PresenceInFrame() {
    const int count = end_bin_ - first_bin_;
    const float before = frame_db_;
    frame_db_ = 10 * std::log10(Sum(smoothed_[0] + first_bin_, count) / static_cast<float>(count));
    if (frame_db_ <= kAbsentDb) return kLeastPresence;
    if (frame_db_ < before) return hn::GetLane(Ramp(Splat(frame_db_ - peak_db_)));
    peak_db_ = std::clamp(frame_db_, 0.0F, 10.0F);
    return 1;
  }

  Rows smoothed_;  // zeta
  std::vector<float> global_window_;
  float smoothing_;
  int first_bin_;
  int end_bin_;
  float frame_db_ = kAbsentDb;
  float peak_db_ = 0;
};

std::unique_ptr<Omlsa> MakeOmlsa(const Framing& framing) {
  return std::make_unique<OmlsaKernel>(framing);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(MakeOmlsa);

std::unique_ptr<Omlsa> MakeOmlsa(const Framing& framing) {
  return HWY_DYNAMIC_DISPATCH(MakeOmlsa)(framing);
}

}  // namespace quell
#endif
