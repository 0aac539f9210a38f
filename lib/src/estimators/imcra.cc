// Improved minima-controlled recursive averaging (Cohen 2003). Equation numbers are those of Jeon
// et al. 2018, section 2; beta and the second pass over xi follow Cohen's own program.
#include "estimators/estimator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimators/imcra.cc"
#include <hwy/foreach_target.h>

#include "estimators/minimum_ring-inl.h"
#include "gain/amplitude-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class Imcra final : public NoiseEstimator {
 public:
  Imcra(const Framing& framing, Rows& rows)
      : NoiseEstimator(framing, rows),
        subwindow_hops_(Hops(kSubwindowSeconds)),
        rough_(rows, kRoughSearch),
        refined_(rows, kRefinedSearch) {}

  void Tune(const Tuning& tuning) override {
    constants_ = {tuning.spectrum_smoothing, tuning.noise_smoothing, tuning.snr_smoothing,
                  tuning.imcra_bias,         tuning.imcra_threshold, tuning.imcra_beta};
  }

  void Start(bool settled) override {
    const float* noise = rows_[kNoise];
    const float to_average = settled ? 1 / constants_.beta : 1;
    for (int k = 0; k < bins(); k += kLanes) {
      Write(to_average * Read(noise + k), rows_[kAverage] + k);
      Write(SmoothAcrossBins(noise + k), rough_.smoothed + k);
    }
    rows_.Fill(kPreviousSnr, 1);
    RestartSearches();
    hops_ = 0;
    ring_filled_ = false;
    warming_up_ = !settled;
  }

  void Update(ConstRow power, Row presence, Scratch scratch) override {
    if (++hops_ == subwindow_hops_) warming_up_ = false;
    const Row noise_only = scratch.TakeRow();  // I
    DetectRoughly(power, noise_only);
    if (warming_up_) {
      RestartSearches();
    } else {
      SmoothNoiseOnly(power, noise_only);
    }
    AverageNoise(power, presence);
    if (hops_ == subwindow_hops_) {
      rough_.EndSubwindow(ring_filled_);
      refined_.EndSubwindow(ring_filled_);
      hops_ = 0;
      ring_filled_ = true;
    }
  }

 private:
  static constexpr int kSubwindows = 8;
  static constexpr double kSubwindowSeconds = 0.12;  // 15 hops of 8 ms
  static constexpr float kGamma0 = 4.6F;
  static constexpr float kGamma1 = 3;
  static constexpr float kLeastSnr = 0.015848932F;  // -18 dB

  // A smoothed spectrum and its minimum over the last second (Eq. 7).
  struct Search {
    static constexpr int kRows = 3 + kSubwindows;

    Search(Rows& rows, int first)
        : smoothed(rows[first]),
          minimum(rows[first + 1]),
          subwindow_minimum(rows[first + 2]),
          count(Padded(rows.size())),
          ring(rows, first + 3, kSubwindows) {}

    void Restart(const float* level) const {
      for (float* row : {smoothed, minimum, subwindow_minimum}) {
        if (row != level) std::copy_n(level, count, row);
      }
    }
    void EndSubwindow(bool ring_filled) {
      if (ring_filled) {
        ring.Push(subwindow_minimum, minimum);
      } else {
        ring.Fill(smoothed);
        std::copy_n(smoothed, count, minimum);
      }
      std::copy_n(smoothed, count, subwindow_minimum);
    }

    float* smoothed;
    float* minimum;
    float* subwindow_minimum;
    int count;
    MinimumRing ring;
  };

  enum {
    kAverage = kFirstOwnRow,  // lambda-bar: the noise before beta
    kPreviousSnr,             // G_H1^2 gamma
    kRoughSearch,
    kRefinedSearch = kRoughSearch + Search::kRows,
  };
  static_assert(kRefinedSearch + Search::kRows <= kEstimatorRows);

  void RestartSearches() {
    rough_.Restart(rough_.smoothed);
    refined_.Restart(rough_.smoothed);
  }

  void DetectRoughly(ConstRow power, Row noise_only) {
    const Constants c = constants_;
    const Search rough = rough_;
    const int count = bins();
    for (int k = 0; k < Padded(count); k += kLanes) {
      const V s =
          SmoothInto(rough.smoothed + k, SmoothAcrossBins(power + k), c.alpha_s);  // Eq. 4, 5
      LowerTo(rough.subwindow_minimum + k, s);
      const V floor = c.b_min * LowerTo(rough.minimum + k, s);
      const auto quiet = hn::And(Read(power + k) < kGamma0 * floor, s < c.zeta_0 * floor);  // Eq. 6
      Write(Unpadded(hn::IfThenElseZero(quiet, Splat(1)), count - k), noise_only + k);
    }
    ClearEdges(noise_only);
  }

  void SmoothNoiseOnly(ConstRow power, ConstRow noise_only) {
    const float alpha_s = constants_.alpha_s;
    const Search refined = refined_;
    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const V below = Read(noise_only + k - 1);
      const V here = 2.0F * Read(noise_only + k);
      const V above = Read(noise_only + k + 1);
      const V weight = below + here + above;
      const V sum =
          below * Read(power + k - 1) + here * Read(power + k) + above * Read(power + k + 1);
      const V input = hn::IfThenElse(weight > Splat(0), sum / AtLeast(weight, 1),  // Eq. 8
                                     Read(refined.smoothed + k));
      const V s = SmoothInto(refined.smoothed + k, input, alpha_s);  // Eq. 9
      LowerTo(refined.subwindow_minimum + k, s);
      LowerTo(refined.minimum + k, s);
    }
  }

  void AverageNoise(ConstRow power, Row presence) {
    const Constants c = constants_;
    const float* smoothed = rough_.smoothed;
    const float* minimum = refined_.minimum;
    float* noise = rows_[kNoise];
    float* average = rows_[kAverage];
    float* previous_snr = rows_[kPreviousSnr];
    const int count = bins();

    for (int k = 0; k < count; k += kLanes) {
      const V y = Read(power + k);
      const V floor = c.b_min * Read(minimum + k);
      const V ramp = Between((kGamma1 - y / floor) * (1 / (kGamma1 - 1)), 0, 1);         // Eq. 11
      const V q = hn::IfThenElseZero(Read(smoothed + k) < c.zeta_0 * floor, ramp);       // Eq. 10
      const V gamma = PosteriorSnr(y, 1.0F / Read(noise + k));                           // Eq. 12
      const V xi = DecisionDirected(Read(previous_snr + k), gamma, c.alpha, kLeastSnr);  // Eq. 13
      Write(ConditionalPresence(q, xi, gamma * WienerGain(xi)), presence + k);           // Eq. 3
    }
    for (int k = 0; k < count; k += kLanes) {
      const V y = Read(power + k);
      const V mean =
          SmoothUnlessPresent(Read(average + k), y, c.alpha_d, Read(presence + k));  // Eq. 1, 2
      Write(mean, average + k);
      Write(c.beta * mean, noise + k);
      const V gamma = PosteriorSnr(y, 1.0F / (c.beta * mean));
      const V xi = DecisionDirected(Read(previous_snr + k), gamma, c.alpha, kLeastSnr);
      Write(LsaSnr(WienerGain(xi), gamma), previous_snr + k);
    }
  }

  struct Constants {
    float alpha_s;
    float alpha_d;
    float alpha;
    float b_min;
    float zeta_0;
    float beta;
  } constants_{};
  int subwindow_hops_;
  Search rough_;
  Search refined_;
  int hops_ = 0;  // into the subwindow
  bool ring_filled_ = false;
  bool warming_up_ = false;
};

std::unique_ptr<NoiseEstimator> MakeImcra(const Framing& framing, Rows& rows) {
  return std::make_unique<Imcra>(framing, rows);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {
QUELL_EXPORT_ESTIMATOR(MakeImcra)
}  // namespace quell
#endif
