#pragma once

#include <optional>

#include "lab/audio/mixer.h"
#include "lab/metrics/fidelity.h"
#include "lab/metrics/scores.h"
#include "lab/search/landscape.h"
#include "spectral/framing.h"

namespace quell::lab {

// One metric's mean over sentences that are enhanced with the settings in question. Decoding,
// mixing and the built-in metric's analysis of the clean speech are done once.
class Objective {
 public:
  // Without a `framing`, `latency` chooses it.
  Objective(std::vector<Mixture> sentences, Metric metric, Scorer* scorer,
            std::optional<Framing> framing = {});

  // On all cores; the result does not depend on their number.
  double Score(const Settings& settings) const { return Scores({&settings, 1}, false).front(); }
  // The same for a search: after a stop by signal it throws `Interrupted`.
  BatchScorer Stoppable() const {
    return [this](std::span<const Settings> candidates) { return Scores(candidates, true); };
  }

  std::size_t sentences() const { return sentences_.size(); }
  double seconds() const;

 private:
  std::vector<double> Scores(std::span<const Settings> candidates, bool stoppable) const;
  double ScoreSentence(std::size_t index, const Settings& settings) const;

  std::vector<Mixture> sentences_;
  std::vector<Fidelity> references_;
  Metric metric_;
  Scorer* scorer_;
  std::optional<Framing> framing_;
};

// Empty for the default: Jeon's Eq. 16 where there is a scorer, and otherwise the built-in one.
Metric FindObjective(std::string_view name, bool has_scorer);

}  // namespace quell::lab
