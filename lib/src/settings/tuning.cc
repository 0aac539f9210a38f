#include "settings/tuning.h"

#include <algorithm>
#include <cmath>

namespace quell {

float Rescale(double alpha, double hop_ms, const Framing& framing) {
  // With no memory at all, ratios of one frame to the next have no bound.
  constexpr double kLeast = 1e-4;
  return static_cast<float>(
      std::max(std::pow(alpha, 1000 * framing.hop_seconds() / hop_ms), kLeast));
}

Tuning::Tuning(const Settings& settings, const Framing& framing) {
  const Settings resolved = settings.Resolved();
  estimator = resolved.Get<Estimator>(Setting::kEstimator);
  const auto smoothing = [&](Setting setting) {
    return Rescale(resolved.Get(setting), ReferenceHopMs(estimator), framing);
  };
  gain_rule = resolved.Get<GainRule>(Setting::kGainRule);
  if (const auto chosen = resolved.Get<SnrEstimator>(Setting::kSnrEstimator);
      chosen != SnrEstimator::kAuto) {
    snr_estimator = chosen;
  }
  gain_floor = std::pow(10.0F, -resolved.Get<float>(Setting::kMaxAttenuation) / 20);
  noise_smoothing = smoothing(Setting::kNoiseSmoothing);
  spectrum_smoothing = smoothing(Setting::kSpectrumSmoothing);
  snr_smoothing = smoothing(Setting::kSnrSmoothing);
  // Both divide, and any positive value is allowed.
  constexpr float kLeastDivisor = 1e-3F;
  imcra_bias = std::max(resolved.Get<float>(Setting::kImcraBias), kLeastDivisor);
  imcra_threshold = std::max(resolved.Get<float>(Setting::kImcraThreshold), kLeastDivisor);
  regional_low = resolved.Get<float>(Setting::kRegionalLow);
  regional_high = resolved.Get<float>(Setting::kRegionalHigh);
  noise_scale = std::pow(10.0F, resolved.Get<float>(Setting::kNoiseOffset) / 10);
  low_cut_bins = static_cast<float>(resolved.Get<float>(Setting::kLowCut) / framing.bin_hz());
  link_channels = resolved.Get<bool>(Setting::kLinkChannels);
  smooths = resolved.Get(Setting::kNoiseSmoothing) > 0 || resolved.Get(Setting::kSnrSmoothing) > 0;
  keep_music = resolved.Get<bool>(Setting::kKeepMusic);
  freeze = resolved.Get<bool>(Setting::kFreeze);
  bypass = resolved.Get<bool>(Setting::kBypass);
  output = resolved.Get<Output>(Setting::kOutput);
}

}  // namespace quell
