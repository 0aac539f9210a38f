#pragma once

#include "lab/evaluate.h"
#include "lab/search/search.h"

namespace quell::lab {

struct TuneRequest {
  Material material;
  double seconds;  // the most speech that the search sees; half as much again is kept aside
  Settings start;
  std::vector<Axis> axes;
  SearchMethod method;
  std::size_t budget;  // evaluations
  Metric objective;
  std::filesystem::path plot;  // over the first two axes, if not empty
};

struct Tuned {
  struct Outcome {
    std::size_t sentences;
    double seconds;
    double unprocessed;
    double before;
    double after;
  };

  bool helped() const { return held_out.after > held_out.before; }

  Settings settings;
  std::size_t evaluations;
  bool interrupted;
  Outcome searched;
  Outcome held_out;
};

// A stop by signal ends only the search: the best so far is checked and returned.
Tuned Tune(const TuneRequest& request, Scorer* scorer, Remarks& remarks, const Progress& progress);

}  // namespace quell::lab
