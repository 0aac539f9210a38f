#include "estimators/regional_calibration.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <mutex>

#include "spectral/periodogram.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimators/regional_calibration.cc"
#include <hwy/foreach_target.h>

#include "estimators/regional_features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// Updates the features in `rows`, and adds them and their squares to the rows that follow.
void AccumulateFeatures(const float* power, float alpha, bool counts, Rows& rows) {
  const RegionalFeatures features(rows, 0);
  const int bins = rows.size();
  for (int k = 0; k < bins; k += kLanes) features.Update(k, Read(power + k), alpha);
  if (!counts) return;
  for (int i = 0; i < kRegionalFeatures; ++i) {
    float* sum = rows[RegionalFeatures::kRows + 2 * i];
    float* squares = rows[RegionalFeatures::kRows + 2 * i + 1];
    for (int k = 0; k < bins; k += kLanes) {
      const V value = Read(features.feature[i] + k);
      Write(Read(sum + k) + value, sum + k);
      Write(Read(squares + k) + Square(value), squares + k);
    }
  }
}

// `spectra` has `frames` rows of white noise with power 1.
FeatureStatistics MeasureFeatures(const Rows& spectra, int frames, float alpha) {
  const int bins = spectra.size();
  Rows rows(RegionalFeatures::kRows + 2 * kRegionalFeatures, bins);
  rows.Fill(0, 1);
  const int warm_up = static_cast<int>(5 / (1 - alpha));
  for (int frame = 0; frame < frames; ++frame) {
    AccumulateFeatures(spectra[frame], alpha, frame >= warm_up, rows);
  }
  const auto mean = [&](int row) {
    return Sum(rows[RegionalFeatures::kRows + row], bins) / (bins * (frames - warm_up));
  };
  FeatureStatistics statistics{};
  for (int i = 0; i < kRegionalFeatures; ++i) {
    statistics.mean[i] = mean(2 * i);
    statistics.variance[i] = mean(2 * i + 1) - mean(2 * i) * mean(2 * i);
  }
  return statistics;
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(MeasureFeatures);

std::shared_ptr<const RegionalCalibration> RegionalCalibration::For(const Framing& framing) {
  // Only the shape matters, so every rate uses the same one at 16 kHz.
  constexpr int kRate = 16000;
  const auto scaled = [&](int samples) {
    return static_cast<int>(std::lround(1.0 * samples * kRate / framing.rate));
  };
  const Framing shape = {kRate, framing.window, scaled(framing.length), scaled(framing.hop),
                         scaled(framing.synthesis_length)};

  // Unlike a `SharedTable` it outlives its streams: it is small, there are few shapes, and the
  // tuner makes thousands of short streams one after another.
  static std::mutex mutex;
  static std::map<Framing, std::shared_ptr<const RegionalCalibration>> calibrations;
  const std::scoped_lock lock(mutex);
  auto& calibration = calibrations[shape];
  if (calibration == nullptr) calibration = std::make_shared<RegionalCalibration>(shape);
  return calibration;
}

RegionalCalibration::RegionalCalibration(const Framing& framing) {
  constexpr int kFrames = 900;
  constexpr int kEdgeBins = 4;  // near DC and Nyquist the spectrum is not circular

  std::vector<float> noise(kFrames * framing.hop + Padded(framing.length));
  std::uint32_t seed = 1;
  for (float& sample : noise) {
    seed = 1664525 * seed + 1013904223;
    sample = static_cast<float>(static_cast<std::int32_t>(seed)) * (1.7320508F / 2147483648.0F);
  }

  Periodogram periodogram(framing);
  Rows spectra(kFrames, (framing.bins() - 2 * kEdgeBins) / kVectorFloats * kVectorFloats);
  for (int frame = 0; frame < kFrames; ++frame) {
    spectra.Copy(frame, periodogram.Of(&noise[frame * framing.hop])->power + kEdgeBins);
  }
  for (int step = 0; step < kSteps; ++step) {
    const float alpha = 1 - std::exp2(-0.5F * static_cast<float>(step + 1));
    measured_[step] = HWY_DYNAMIC_DISPATCH(MeasureFeatures)(spectra, kFrames, alpha);
  }
}

FeatureStatistics RegionalCalibration::At(float alpha) const {
  const float position = std::max(-2 * std::log2(1 - alpha) - 1, 0.0F);
  const int step = std::min(static_cast<int>(position), kSteps - 2);
  const float fraction = std::min(position - static_cast<float>(step), 1.0F);
  // Past the last step the means have settled, and the variances go with 1 - alpha.
  const float beyond = std::exp2(-0.5F * std::max(position - (kSteps - 1), 0.0F));

  const FeatureStatistics& low = measured_[step];
  const FeatureStatistics& high = measured_[step + 1];
  FeatureStatistics statistics{};
  for (int i = 0; i < kRegionalFeatures; ++i) {
    statistics.mean[i] = std::lerp(low.mean[i], high.mean[i], fraction);
    statistics.variance[i] = beyond * std::lerp(low.variance[i], high.variance[i], fraction);
  }
  return statistics;
}

}  // namespace quell
#endif
