#pragma once

#include <cmath>
#include <vector>

#include "lab/audio/mixer.h"
#include "settings/tuning.h"

namespace quell::lab {

// The library's own stages over whole signals in memory. Output is aligned with the input.

// At the framing that `latency` chooses, as in a pipeline.
Framing ProductFraming(const Settings& settings, int rate);

std::vector<std::vector<float>> Suppress(std::span<const std::vector<float>> channels,
                                         const Framing& framing, const Tuning& tuning);
std::vector<float> Suppress(const Mixture& mixture, const Framing& framing, const Tuning& tuning);

// How well an estimator follows the noise that was added, up to 8 kHz.
struct Tracking {
  // The frequency of Li et al.'s Fig. 2.
  static constexpr double kProbeHz = 844;

  struct Frame {
    float seconds;
    float mean_reference;  // powers, over all bins
    float mean_estimate;
    float periodogram;  // the rest at `kProbeHz`
    float reference;
    float estimate;
    float presence;
  };

  // For white noise, `variance` may give its true power at each sample, before `noise_gain`.
  Tracking(const Mixture& mixture, const Framing& framing, const Tuning& tuning,
           Samples variance = {});

  std::vector<float> enhanced;
  std::vector<Frame> frames;
  double log_err = NAN;       // dB from the noise's periodogram, smoothed as Li et al. do
  double true_log_err = NAN;  // dB from `variance`
};

}  // namespace quell::lab
