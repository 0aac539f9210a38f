#pragma once

#include <array>
#include <bitset>
#include <cmath>
#include <string_view>

#include "lab/metrics/scorer.h"

namespace quell::lab {

enum Metric {
  kLogErr,
  kSegSnr,
  kSiSdr,
  kStoi,
  kLlr,
  kItakuraSaito,
  kWss,
  kFidelity,
  kPesq,
  kCsig,
  kCbak,
  kCovl,
  kJeonCovl,
  kMetricCount
};

struct MetricInfo {
  const char* name;
  int decimals;
  bool higher_is_better;
  bool needs_scorer;
};

inline constexpr std::array<MetricInfo, kMetricCount> kMetrics = {{
    {"log_err", 2, false, false},
    {"seg_snr", 2, true, false},
    {"si_sdr", 2, true, false},
    {"stoi", 4, true, false},
    {"llr", 3, false, false},
    {"itakura_saito", 2, false, false},
    {"wss", 1, false, false},
    {"fidelity", 3, true, false},
    {"pesq", 3, true, true},
    {"csig", 3, true, true},
    {"cbak", 3, true, true},
    {"covl", 3, true, true},
    {"jeon_covl", 3, true, true},
}};

using MetricSet = std::bitset<kMetricCount>;

// Hyphens count as underscores. Throws for an unknown name, and for a metric that lacks its scorer.
Metric FindMetric(std::string_view name, bool has_scorer);

// NaN stands for a value that was not asked for, or is not defined.
struct Scores : std::array<double, kMetricCount> {
  Scores() : array() { fill(NAN); }

  // The mean of each metric, leaving out NaN.
  static Scores Mean(std::span<const Scores> all);
};

// All of `wanted` but `kLogErr`, which needs the true noise and its estimate.
Scores Measure(const SignalPair& pair, MetricSet wanted, Scorer* scorer);

}  // namespace quell::lab
