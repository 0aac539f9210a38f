#include "report.h"

#include <hwy/targets.h>

#include <cmath>
#include <cstdio>

#include "quell/settings.h"
#include "workload.h"

namespace quell::bench {
namespace {

bool IsElement(const std::string& name) {
  return name.starts_with("element") || name == kWebrtcElement;
}

// NaN for a workload that the filter left out.
double Cost(const Costs& costs, const std::string& name, int rate) {
  const auto found = costs.find({name, rate});
  return found != costs.end() ? found->second : std::nan("");
}

void PrintCosts(const Costs& costs) {
  std::multimap<double, Costs::value_type, std::greater<>> by_gap;
  for (const auto& entry : costs) {
    const double gap = entry.second / Cost(costs, kFftFloor, entry.first.second);
    by_gap.emplace(std::isnan(gap) ? 0 : gap, entry);
  }
  std::printf("\nCPU time per second of one channel; elements less the bare pipeline\n\n");
  std::printf("%-36s %6s %8s %12s %16s\n", "", "Hz", "us", "x FFT pair", "x less than peer");
  for (const auto& [gap, entry] : by_gap) {
    const auto& [name, rate] = entry.first;
    const double peer = Cost(costs, IsElement(name) ? kWebrtcElement : kBaseline, rate);
    std::printf("%-36s %6d %8.1f %12.1f %16.1f\n", name.c_str(), rate, entry.second, gap,
                peer / entry.second);
  }
}

enum class Bound { kAtLeast, kAtMost };

void PrintTarget(const std::string& what, int rate, double value, Bound bound, double limit) {
  if (std::isnan(value)) return;
  const bool met = bound == Bound::kAtLeast ? value >= limit : value <= limit;
  std::printf("%-6s %-58s %6d %6.2f %s %g\n", met ? "met" : "MISSED", what.c_str(), rate, value,
              bound == Bound::kAtLeast ? ">=" : "<=", limit);
}

void PrintTargets(const Costs& costs, int rate) {
  const auto ratio = [&](const std::string& over, const std::string& under, Bound bound,
                         double limit) {
    PrintTarget(over + " / " + under, rate, Cost(costs, over, rate) / Cost(costs, under, rate),
                bound, limit);
  };
  const bool wideband = rate == 16000;
  const bool avx512 = (hwy::SupportedTargets() & HWY_AVX3) != 0;
  const double learned = avx512 ? (wideband ? 4 : 7) : (wideband ? 3 : 5);
  ratio(kBaseline, "learned", Bound::kAtLeast, learned);
  ratio(kBaseline, "regional", Bound::kAtLeast, avx512 ? 13 : 10);
  for (const char* classical : {"imcra", "mcra", "minimum-statistics", "mmse", "spp-mmse"}) {
    ratio(kBaseline, classical, Bound::kAtLeast, wideband ? 6 : 7.5);
  }
  ratio(kWebrtcElement, "element learned", Bound::kAtLeast, learned);
  if (!wideband) ratio("element deep", kWebrtcElement, Bound::kAtMost, avx512 ? 1 : 2);
  ratio(kWebrtcElement, "element regional", Bound::kAtLeast, wideband ? 8 : 9);

  for (const std::string name : {"learned", "regional"}) {
    const double mono = Cost(costs, name, rate);
    if (!wideband)
      PrintTarget(name + " at 44100 / at 48000", rate, Cost(costs, name, 44100) / mono,
                  Bound::kAtMost, 1.1);
    for (const char* type : {" S16", " S32", " F64"})
      ratio(name + type, name, Bound::kAtMost, 1.15);
    for (const char* format : {" U8", "", " S24LE", " S24_32LE", " S32LE", " F64LE"}) {
      ratio("element " + name + format, "element " + name + " F32LE", Bound::kAtMost, 1.15);
    }
    for (const int channels : kChannelCounts) {
      const std::string interleaved = name + " " + std::to_string(channels) + " channels";
      ratio(interleaved, interleaved + " planar", Bound::kAtMost, 1.15);
    }
    ratio(name + " 2 channels", name, Bound::kAtMost, name == "learned" ? 0.85 : 1);  // per channel
    ratio(name + " silence", name, Bound::kAtMost, 0.25);
    ratio(name + " latency=8", name, Bound::kAtMost, name == "learned" ? 2 : 3);
  }

  for (const Choice& estimator : Describe(Setting::kEstimator).choices) {
    const std::string name = estimator.name;
    if (std::isnan(Cost(costs, name, rate))) continue;
    ratio(name + " 500 streams", name, Bound::kAtMost, 1.5);
    const std::string tail = name + " 99.9th percentile / median";
    PrintTarget(tail, rate, TailOverMedian(rate, estimator.name, 1), Bound::kAtMost, 5);
    PrintTarget(tail + ", best of 2", rate, TailOverMedian(rate, estimator.name, 2), Bound::kAtMost,
                5);
  }
}

}  // namespace

void Report(Costs costs) {
  for (auto& [key, cost] : costs) {
    if (IsElement(key.first)) cost -= Cost(costs, kBarePipeline, key.second);
  }
  std::erase_if(costs, [](const auto& entry) { return entry.first.first == kBarePipeline; });
  PrintCosts(costs);
  std::printf("\nTargets\n\n");
  for (const int rate : kMainRates) PrintTargets(costs, rate);
}

}  // namespace quell::bench
