// Li, Girin, Gannot and Horaud 2016: speech is where a bin fluctuates unlike white noise.
#include <algorithm>

#include "estimators/estimator.h"
#include "estimators/regional_calibration.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimators/regional.cc"
#include <hwy/foreach_target.h>

#include "estimators/regional_features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class Regional final : public NoiseEstimator {
 public:
  Regional(const Framing& framing, Rows& rows)
      : NoiseEstimator(framing, rows), calibration_(RegionalCalibration::For(framing)) {}

  void Tune(const Tuning& tuning) override {
    alpha_x_ = tuning.spectrum_smoothing;
    alpha_n_ = tuning.noise_smoothing;
    delta_1_ = tuning.regional_low;
    ramp_slope_ = 1 / std::max(tuning.regional_high - tuning.regional_low, 1e-6F);
    const FeatureStatistics white = calibration_->At(alpha_x_);
    mean_ = white.mean;
    for (int i = 0; i < kRegionalFeatures; ++i) {
      precision_[i] = tuning.regional_features[i] ? 1 / white.variance[i] : 0;
    }
  }

  void Start(bool /*settled*/) override {
    rows_.Copy(kFeatures, rows_[kNoise]);
    rows_.Copy(kFeatures + 1, rows_[kNoise]);
    for (int i = 0; i < kRegionalFeatures; ++i) rows_.Fill(kFeatures + 2 + i, mean_[i]);
    frames_ = 0;
    slot_ = 0;
  }

  void Update(ConstRow power, Row presence, Scratch scratch) override {
    frames_ = std::min(frames_ + 1, kAveragedFrames);
    if (frames_ == 1) return;  // the first frame is taken to be noise
    const Row distance_sum = scratch.TakeRow();
    MeasureDistance(power, distance_sum);
    AverageNoise(power, distance_sum, presence);
  }

 private:
  static constexpr int kAveragedFrames = 4;
  static constexpr int kAveragedBins = 3;
  static constexpr float kSurelySpeech = 9.2F;  // a posteriori SNR
  enum {
    kFeatures = kFirstOwnRow,
    kDistances = kFeatures + RegionalFeatures::kRows,  // of the earlier frames, as a ring
  };
  static constexpr int kEarlierFrames = kAveragedFrames - 1;
  static_assert(kDistances + kEarlierFrames <= kEstimatorRows);

  // Writes each bin's distance from white noise, summed over the last frames.
  void MeasureDistance(ConstRow power, Row sum) {
    const RegionalFeatures features(rows_, kFeatures);
    const auto mean = mean_;
    const auto precision = precision_;
    const float alpha_x = alpha_x_;
    slot_ = (slot_ + 1) % kEarlierFrames;
    const auto frames_ago = [&](int age) {
      return rows_[kDistances + (slot_ + kEarlierFrames - age) % kEarlierFrames];
    };
    float* const earlier[] = {frames_ago(1), frames_ago(2), frames_ago(3)};

    const int count = bins();
    for (int k = 0; k < count; k += kLanes) {
      features.Update(k, Read(power + k), alpha_x);
      V distance = Splat(0);
      for (int i = 0; i < kRegionalFeatures; ++i) {  // Eq. 7
        distance = distance + precision[i] * Square(Read(features.feature[i] + k) - mean[i]);
      }
      Write(distance + Read(earlier[0] + k) + Read(earlier[1] + k) + Read(earlier[2] + k), sum + k);
      Write(distance, earlier[2] + k);
    }
    sum[-1] = sum[0];
    std::fill_n(sum + count, kVectorFloats, sum[count - 1]);
  }

  // Section 2.2, and the recursion that opens section 2.
  void AverageNoise(ConstRow power, ConstRow sum, Row presence) {
    const float* level = rows_[kFeatures];
    float* noise = rows_[kNoise];
    const float to_mean = 1.0F / static_cast<float>(kAveragedBins * frames_);
    const float delta_1 = delta_1_;
    const float ramp_slope = ramp_slope_;
    const float alpha_n = alpha_n_;

    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const V y = Read(power + k);
      const V previous = Read(noise + k);
      const V distance = to_mean * (Read(sum + k - 1) + Read(sum + k) + Read(sum + k + 1));
      const V ramp = AtMost((distance - delta_1) * ramp_slope, 1);
      const auto maybe_speech = hn::And(distance > Splat(delta_1), Read(level + k) > previous);
      const V p = hn::IfThenElseZero(maybe_speech,
                                     hn::IfThenElse(y < kSurelySpeech * previous, ramp, Splat(1)));
      Write(p, presence + k);
      Write(SmoothUnlessPresent(previous, y, alpha_n, p), noise + k);
    }
  }

  std::shared_ptr<const RegionalCalibration> calibration_;
  std::array<float, kRegionalFeatures> mean_{};
  std::array<float, kRegionalFeatures> precision_{};
  float alpha_x_ = 0;
  float alpha_n_ = 0;
  float delta_1_ = 0;
  float ramp_slope_ = 0;
  int frames_ = 0;
  int slot_ = 0;
};

std::unique_ptr<NoiseEstimator> MakeRegional(const Framing& framing, Rows& rows) {
  return std::make_unique<Regional>(framing, rows);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {
QUELL_EXPORT_ESTIMATOR(MakeRegional)
}  // namespace quell
#endif
