#pragma once

#include "lab/metrics/filter_bank.h"

namespace quell::lab {

// The tuner's own measure, in dB: how much of the clean speech's auditory spectrogram is kept,
// against what was added to it or went missing. The output's level does not count, so turning it
// down gains nothing; silence scores 0, the least, and the clean speech itself 60.
class Fidelity {
 public:
  // Analyses the clean speech, once for any number of scores.
  Fidelity(Samples clean, int rate);

  // NaN below 32 ms.
  double Score(Samples processed) const;

 private:
  struct Levels {
    std::vector<float> above_noise_floor;
    std::vector<float> above_speech_floor;
  };

  Levels Analyze(Samples samples) const;

  std::size_t frames_;
  FilterBank bank_;
  Levels clean_;
  double clean_above_noise_floor_;  // sums of squares
  double clean_above_speech_floor_;
};

}  // namespace quell::lab
