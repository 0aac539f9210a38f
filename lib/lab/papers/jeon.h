#pragma once

#include <array>

#include "lab/metrics/scores.h"
#include "lab/papers/material.h"
#include "lab/search/search.h"

namespace quell::lab {

// The experiments of Jeon, Ra, Park and Lee 2018, section 4, with their published results.
struct JeonExperiment {
  using BySnr = std::array<double, std::size(kPaperSnrsDb)>;

  // Table 2: scores on the sentences that the search did not see.
  struct Quality {
    BySnr conventional;
    BySnr tuned;
  };
  struct Row {
    std::string noise;
    std::size_t evaluations;
    double search_score;
    Settings settings;  // Table 1
    Quality quality;
    std::size_t paper_evaluations;
    Settings paper_settings;
    Quality paper_quality;
  };

  // In percent, averaged over the noises.
  BySnr MeanGain(Quality Row::*which) const;

  std::string search;
  Metric objective;
  std::vector<double> search_snrs_db;
  double search_seconds;  // of speech
  std::vector<Row> rows;
};

// `noise` is a folder with NOISEX-92's babble, destroyer, volvo and white noise. The searched
// sentences take `snrs_db` in turn; the paper has them all at 0 dB.
JeonExperiment ReproduceJeon(const std::filesystem::path& speech,
                             const std::filesystem::path& noise, const std::vector<double>& snrs_db,
                             const SearchMethod& method, Metric objective, Scorer* scorer,
                             Remarks& remarks, const Progress& progress);

}  // namespace quell::lab
