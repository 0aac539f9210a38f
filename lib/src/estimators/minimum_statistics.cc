// Martin 2001: the minimum of an optimally smoothed spectrum, corrected for its bias.
#include <algorithm>
#include <array>
#include <cmath>

#include "estimators/estimator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimators/minimum_statistics.cc"
#include <hwy/foreach_target.h>

#include "estimators/minimum_ring-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// Martin's M(n), which relates the mean of a minimum of n frames to their degrees of freedom.
float MinimumShape(int frames) {
  struct Point {
    float frames;
    float m;
  };
  constexpr Point kTable[] = {{1, 0},       {2, 0.26F},    {5, 0.48F},   {8, 0.58F},   {10, 0.61F},
                              {15, 0.668F}, {20, 0.705F},  {30, 0.762F}, {40, 0.8F},   {60, 0.841F},
                              {80, 0.865F}, {120, 0.89F},  {140, 0.9F},  {160, 0.91F}, {180, 0.92F},
                              {220, 0.93F}, {260, 0.935F}, {300, 0.94F}};
  const auto n = static_cast<float>(frames);
  const Point* high = kTable + 1;
  while (high->frames < n && high + 1 != std::end(kTable)) ++high;
  const Point* low = high - 1;
  const auto position = [](float count) { return 1 / std::sqrt(count); };
  return std::lerp(
      low->m, high->m,
      (position(n) - position(low->frames)) / (position(high->frames) - position(low->frames)));
}

class MinimumStatistics final : public NoiseEstimator {
 public:
  MinimumStatistics(const Framing& framing, Rows& rows)
      : NoiseEstimator(framing, rows),
        ring_(rows, kRing, kSubwindows),
        subwindow_hops_(std::max(Hops(kWindowSeconds / kSubwindows), 4)),
        window_(subwindow_hops_ * kSubwindows),
        subwindow_(subwindow_hops_),
        least_correction_(Rescaled(0.7)),
        least_alpha_(Rescaled(0.3)),
        most_beta_(Rescaled(0.8)) {}

  void Tune(const Tuning& tuning) override { most_alpha_ = tuning.spectrum_smoothing; }

  void Start(bool settled) override {
    for (const int row : {kSmoothed, kMean, kMinimum}) rows_.Copy(row, rows_[kNoise]);
    rows_.Fill(kCandidate, kNoMinimum);
    rows_.Fill(kSubCandidate, kNoMinimum);
    ring_.Fill(settled ? rows_[kNoise] : rows_[kCandidate]);
    correction_ = 1;
    frames_ = 0;
    position_ = subwindow_hops_;
  }

  void Update(ConstRow power, Row /*presence*/, Scratch scratch) override {
    frames_ += 1;
    const Row inverse_freedom = scratch.TakeRow();  // r = 1 / Q_eq
    const float mean_r = SmoothOptimally(power, inverse_freedom);
    Search(inverse_freedom, mean_r);
    if (position_ == subwindow_hops_) {
      EndSubwindow(mean_r);
      position_ = 0;
    }
    ++position_;
  }

 private:
  static constexpr int kSubwindows = 8;
  static constexpr double kWindowSeconds = 1.536;
  static constexpr float kNoMinimum = 1e30F;
  enum {
    kSmoothed = kFirstOwnRow,  // P
    kMean,                     // of P
    kVariance,                 // of P
    kCandidate,                // the subwindow's minimum, corrected for the whole window
    kSubCandidate,             // the same, corrected for the subwindow
    kLocalMinimum,             // 1 where that minimum lay inside the subwindow
    kMinimum,                  // P_u
    kRing,
  };
  static_assert(kRing + kSubwindows <= kEstimatorRows);

  // B(n) = 1 + 2 (n - 1) (1 - M) / (1 / r - 2 M)
  struct Bias {
    explicit Bias(int frames)
        : twice_m(2 * MinimumShape(frames)),
          numerator(static_cast<float>(frames - 1) * (2 - twice_m)) {}
    HWY_INLINE V operator()(V r) const { return 1.0F + numerator * r / (1.0F - twice_m * r); }

    float twice_m;
    float numerator;
  };

  float Rescaled(double alpha) const {
    return Rescale(alpha, ReferenceHopMs(Estimator::kMinimumStatistics), framing_);
  }

  // Returns the mean of r.
  float SmoothOptimally(ConstRow power, Row inverse_freedom) {
    const int count = bins();
    const float* noise = rows_[kNoise];
    float* smoothed = rows_[kSmoothed];
    float* mean = rows_[kMean];
    float* variance = rows_[kVariance];

    const float total = Sum(smoothed, count);
    const float lag = total / Sum(power) - 1;
    correction_ =
        std::lerp(std::max(1 / (1 + lag * lag), least_correction_), correction_, least_correction_);
    constexpr double kDecaySeconds = 0.064;  // for speech to fall to the noise, at high SNR
    const auto exponent = static_cast<float>(-framing_.hop_seconds() / kDecaySeconds);
    const float least_alpha = std::min(least_alpha_, std::pow(total / Sum(noise, count), exponent));
    const float most_alpha = most_alpha_ * correction_;
    const float most_beta = most_beta_;
    const float least_r = 1 / (14 * frames_);

    for (int k = 0; k < count; k += kLanes) {
      const V inverse = 1.0F / Read(noise + k);
      const V excess = AtMost(Read(smoothed + k) * inverse, 1e12F) - 1.0F;
      const V alpha = AtLeast(most_alpha / (1.0F + Square(excess)), least_alpha);
      const V p = SmoothInto(smoothed + k, Read(power + k), alpha);
      // The variance itself is smoothed: a difference of two moments would cancel in float.
      const V beta = AtMost(Square(alpha), most_beta);
      const V spread = beta * (Read(variance + k) + (1.0F - beta) * Square(p - Read(mean + k)));
      Write(spread, variance + k);
      SmoothInto(mean + k, p, beta);
      Write(AtLeast(AtMost(0.5F * spread * inverse * inverse, 0.5F), least_r), inverse_freedom + k);
    }
    return Sum(inverse_freedom) / static_cast<float>(count);
  }

  void Search(ConstRow inverse_freedom, float mean_r) {
    const float overall_bias = 1 + 2.12F * std::sqrt(mean_r);  // B_c
    const bool last = position_ == subwindow_hops_;
    const bool inside = position_ > 1 && !last;
    const Bias window = window_;
    const Bias subwindow = subwindow_;
    const float* smoothed = rows_[kSmoothed];
    float* candidate = rows_[kCandidate];
    float* sub_candidate = rows_[kSubCandidate];
    float* local_minimum = rows_[kLocalMinimum];
    float* minimum = rows_[kMinimum];
    float* noise = rows_[kNoise];

    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const V p = overall_bias * Read(smoothed + k);
      const V r = Read(inverse_freedom + k);
      const V corrected = window(r) * p;
      const auto lower = corrected < Read(candidate + k);
      LowerTo(candidate + k, corrected);
      const V sub = hn::IfThenElse(lower, subwindow(r) * p, Read(sub_candidate + k));
      Write(sub, sub_candidate + k);
      if (inside || last) {
        Write(hn::IfThenElse(lower, Splat(inside ? 1 : 0), Read(local_minimum + k)),
              local_minimum + k);
      }
      if (inside) Write(LowerTo(minimum + k, sub), noise + k);
    }
  }

  // Accepts a local minimum a little above the old one, so that rising noise is followed sooner.
  void EndSubwindow(float mean_r) {
    const double db_per_second = mean_r < 0.03F   ? 47
                                 : mean_r < 0.05F ? 31.4
                                 : mean_r < 0.06F ? 15.7
                                                  : 4.1;
    const auto most_rise = static_cast<float>(
        std::pow(10, db_per_second * subwindow_hops_ * framing_.hop_seconds() / 10));
    ring_.Push(rows_[kCandidate], rows_[kMinimum]);

    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const V minimum = Read(rows_[kMinimum] + k);
      const V sub = Read(rows_[kSubCandidate] + k);
      const auto accept = hn::And(Read(rows_[kLocalMinimum] + k) > Splat(0),
                                  hn::And(minimum < sub, sub < most_rise * minimum));
      for (int row = kMinimum; row < kRing + kSubwindows; ++row) {
        Write(hn::IfThenElse(accept, sub, Read(rows_[row] + k)), rows_[row] + k);
      }
    }
    rows_.Fill(kLocalMinimum, 0);
    rows_.Fill(kCandidate, kNoMinimum);
  }

  MinimumRing ring_;
  int subwindow_hops_;
  Bias window_;
  Bias subwindow_;
  float least_correction_;
  float least_alpha_;
  float most_beta_;
  float most_alpha_ = 0;
  float correction_ = 1;  // alpha_c
  float frames_ = 0;      // stops at 2^24
  int position_ = 0;      // in the subwindow, from 1
};

std::unique_ptr<NoiseEstimator> MakeMinimumStatistics(const Framing& framing, Rows& rows) {
  return std::make_unique<MinimumStatistics>(framing, rows);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {
QUELL_EXPORT_ESTIMATOR(MakeMinimumStatistics)
}  // namespace quell
#endif
