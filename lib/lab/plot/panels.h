#pragma once

#include "lab/plot/figure.h"
#include "lab/suppress.h"
#include "spectral/periodogram.h"

namespace quell::lab {

// Gathers a spectrogram from a stream of any length in fixed memory: whenever the picture is
// full, neighbouring columns merge.
class Spectrogram {
 public:
  explicit Spectrogram(int rate);

  Spectrogram& Add(Samples samples);
  // On an auditory frequency axis. In dB, where white noise at 0 dBFS is 0, with the colours spread
  // over the 80 dB below `peak_db`.
  Panel ToPanel(std::string title, double peak_db) const;
  double PeakDb() const;

 private:
  void AddFrame();
  std::vector<float> Decibels() const;

  Framing framing_;
  Periodogram periodogram_;
  Rows frame_;
  int filled_;
  std::vector<float> columns_;  // sums of powers
  std::size_t frames_ = 0;
  std::size_t frames_per_column_ = 1;
};

struct NamedTracking {
  std::string name;
  std::span<const Tracking::Frame> frames;
};

// Li et al.'s Fig. 2: the true noise and each estimate of it over all bins; then the first
// estimate, and its speech presence, in one bin.
std::vector<Panel> TrackingPanels(std::span<const NamedTracking> estimators);

}  // namespace quell::lab
