#pragma once

#include <array>

#include "lab/audio/folder.h"

namespace quell::lab {

// The experiments of Li, Girin, Gannot and Horaud 2016, section 3, with their published results.
struct LiExperiment {
  static constexpr std::array kEstimators = {"imcra", "mmse", "regional"};
  using ByEstimator = std::array<double, kEstimators.size()>;

  // One row of Table 1. All values are in dB.
  struct Cell {
    std::string noise;
    double snr_db;
    ByEstimator log_err;
    ByEstimator true_log_err;  // against the true noise power; NaN for recorded noise
    ByEstimator seg_snr;
    ByEstimator speech_seg_snr;  // without the pauses
    ByEstimator paper_log_err;
    ByEstimator paper_seg_snr;
  };
  // The mean LogErr of regional statistics over all cells.
  struct Ablation {
    std::string without;
    double log_err;
    double paper_log_err;
  };

  double seconds;  // of speech
  std::vector<Cell> cells;
  std::vector<Ablation> ablations;
};

// `noise` is a folder with NOISEX-92's factory and babble noise. `plot`, if given, gets Fig. 2.
LiExperiment ReproduceLi(const std::filesystem::path& speech, const std::filesystem::path& noise,
                         const std::filesystem::path& plot, Remarks& remarks,
                         const Progress& progress);

}  // namespace quell::lab
