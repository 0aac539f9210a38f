#pragma once

#include <array>
#include <optional>

#include "quell/settings.h"
#include "spectral/framing.h"

namespace quell {

// The factor that smooths over the same time at `framing`'s hop as `alpha` does at `hop_ms`.
float Rescale(double alpha, double hop_ms, const Framing& framing);

// As opposed to a classical noise estimator.
bool IsNetwork(Estimator estimator);

// Settings as the stages use them: nothing left on `auto`, no decibels, and smoothing factors at
// the stream's own hop.
struct Tuning {
  Tuning(const Settings& settings, const Framing& framing);

  Estimator estimator;
  GainRule gain_rule;
  std::optional<SnrEstimator> snr_estimator;  // none: the network's own
  float gain_floor;
  float noise_smoothing;
  float spectrum_smoothing;
  float snr_smoothing;
  float imcra_bias;
  float imcra_threshold;
  float regional_low;
  float regional_high;
  float noise_scale;
  float low_cut_bins;
  bool link_channels;
  bool smooths;  // `noise-smoothing` or `snr-smoothing` is above 0
  bool keep_music;
  bool freeze;
  bool bypass;
  Output output;

  // Not settings: only the papers' experiments change them.
  std::array<bool, 4> regional_features = {true, true, true, true};  // nv, ndv, nav, mcr
  float imcra_beta = 1.4685F;  // Cohen 2003; Jeon et al. leave it out
};

}  // namespace quell
