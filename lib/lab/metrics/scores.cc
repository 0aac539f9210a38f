#include "lab/metrics/scores.h"

#include <algorithm>
#include <stdexcept>

#include "lab/metrics/fidelity.h"

namespace quell::lab {

Metric FindMetric(std::string_view name, bool has_scorer) {
  std::string wanted(name);
  std::ranges::replace(wanted, '-', '_');
  std::string known;
  for (std::size_t index = 0; index < kMetrics.size(); ++index) {
    known += (index == 0 ? "" : ", ") + std::string(kMetrics[index].name);
    if (wanted != kMetrics[index].name) continue;
    if (kMetrics[index].needs_scorer && !has_scorer) {
      throw std::invalid_argument(wanted + " is unavailable without --scorer, as it needs PESQ");
    }
    return static_cast<Metric>(index);
  }
  throw std::invalid_argument("there is no metric '" + std::string(name) +
                              "'; there are: " + known);
}

Scores Scores::Mean(std::span<const Scores> all) {
  Scores means;
  for (std::size_t metric = 0; metric < means.size(); ++metric) {
    double sum = 0;
    int count = 0;
    for (const Scores& scores : all) {
      if (std::isnan(scores[metric])) continue;
      sum += scores[metric];
      ++count;
    }
    if (count > 0) means[metric] = sum / count;
  }
  return means;
}

Scores Measure(const SignalPair& pair, MetricSet wanted, Scorer* scorer) {
  const bool composite = wanted[kCsig] || wanted[kCbak] || wanted[kCovl] || wanted[kJeonCovl];
  Scores scores;
  double uncapped_llr = NAN;
  if (wanted[kSiSdr]) scores[kSiSdr] = SiSdr(pair);
  if (wanted[kStoi]) scores[kStoi] = Stoi(pair);
  if (wanted[kFidelity]) scores[kFidelity] = Fidelity(pair.clean, pair.rate).Score(pair.processed);
  if (wanted[kSegSnr] || wanted[kCbak]) scores[kSegSnr] = SegmentalSnr(pair).all_frames;
  if (wanted[kWss] || composite) scores[kWss] = Wss(pair);
  if (wanted[kLlr] || wanted[kItakuraSaito] || composite) {
    const LpcDistances distances(pair);
    scores[kLlr] = distances.llr;
    scores[kItakuraSaito] = distances.itakura_saito;
    uncapped_llr = distances.uncapped_llr;
  }
  if (wanted[kPesq] || composite) {
    scores[kPesq] = scorer->Score(pair);
    const Composites composites = {scores[kPesq], uncapped_llr, scores[kItakuraSaito], scores[kWss],
                                   scores[kSegSnr]};
    scores[kCsig] = composites.signal();
    scores[kCbak] = composites.background();
    scores[kCovl] = composites.overall();
    scores[kJeonCovl] = composites.jeon();
  }
  for (std::size_t metric = 0; metric < scores.size(); ++metric) {
    if (!wanted[metric]) scores[metric] = NAN;
  }
  return scores;
}

}  // namespace quell::lab
