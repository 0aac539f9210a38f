#include "lab/search/objective.h"

#include <utility>

#include "lab/message.h"
#include "lab/suppress.h"

namespace quell::lab {

Objective::Objective(std::vector<Mixture> sentences, Metric metric, Scorer* scorer,
                     std::optional<Framing> framing)
    : sentences_(std::move(sentences)), metric_(metric), scorer_(scorer), framing_(framing) {
  for (Mixture& sentence : sentences_) {
    sentence.noise = std::vector<float>();  // no objective needs it
    if (metric == kFidelity) references_.emplace_back(sentence.clean.samples, sentence.clean.rate);
  }
}

std::vector<double> Objective::Scores(std::span<const Settings> candidates, bool stoppable) const {
  const std::size_t count = sentences_.size();
  std::vector<double> parts(candidates.size() * count);
  ParallelFor(parts.size(), [&](std::size_t job) {
    if (stoppable) ThrowIfStopped();
    parts[job] = ScoreSentence(job % count, candidates[job / count]);
  });
  std::vector<double> means(candidates.size());
  for (std::size_t job = 0; job < parts.size(); ++job) means[job / count] += parts[job] / count;
  return means;
}

double Objective::seconds() const {
  double sum = 0;
  for (const Mixture& sentence : sentences_) sum += sentence.clean.seconds();
  return sum;
}

double Objective::ScoreSentence(std::size_t index, const Settings& settings) const {
  const MonoSound& clean = sentences_[index].clean;
  const Framing framing = framing_.value_or(ProductFraming(settings, clean.rate));
  const std::vector<float> output = Suppress(sentences_[index], framing, Tuning(settings, framing));
  const double score = metric_ == kFidelity ? references_[index].Score(output)
                                            : Measure({clean.samples, output, clean.rate},
                                                      MetricSet().set(metric_), scorer_)[metric_];
  if (std::isnan(score)) {
    throw FileError(clean.name,
                    Format("%s is not a number here: %s", kMetrics[metric_].name,
                           kMetrics[metric_].needs_scorer ? "the scorer answered nan"
                                                          : "there is too little speech"));
  }
  return score;
}

Metric FindObjective(std::string_view name, bool has_scorer) {
  if (name.empty()) return has_scorer ? kJeonCovl : kFidelity;
  const Metric metric = FindMetric(name, has_scorer);
  if (!kMetrics[metric].higher_is_better) {
    throw std::invalid_argument(std::string(name) + " is a distance, and cannot be the objective");
  }
  return metric;
}

}  // namespace quell::lab
