// Times every workload in one run. Takes Google Benchmark's options, and --avx2 to do without
// wider vectors.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>
#include <sys/resource.h>

#include <cstdio>
#include <ctime>
#include <string_view>

#include "report.h"
#include "workload.h"

namespace quell::bench {
namespace {

// Of this process and the commands that it ran.
double CpuSeconds() {
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC + seconds(children.ru_utime) +
         seconds(children.ru_stime);
}

// Keeps each workload's best repetition: interference only ever adds time.
void Register(const Workload& workload, Costs& costs) {
  const auto run = [&](benchmark::State& state) {
    const Work work = workload.prepare();
    work();
    double audio = 0;
    double cpu = 0;
    for ([[maybe_unused]] auto iteration : state) {
      const double start = CpuSeconds();
      for (const double before = audio; audio < before + 100;) audio += work();
      cpu = CpuSeconds() - start;
      state.SetIterationTime(cpu);
    }
    const double cost = 1e6 * cpu / audio;
    state.counters["us_per_second"] = cost;
    double& best = costs.try_emplace({workload.name, workload.rate}, cost).first->second;
    best = std::min(best, cost);
  };
  const std::string name = workload.name + " @" + std::to_string(workload.rate);
  benchmark::RegisterBenchmark(name.c_str(), run)->UseManualTime()->Iterations(1);
}

class ProgressReporter : public benchmark::ConsoleReporter {
  void ReportRuns(const std::vector<Run>& /*runs*/) override { std::fputc('.', stderr); }
};

}  // namespace
}  // namespace quell::bench

int main(int argc, char** argv) {
  using namespace quell::bench;

  // Defaults first, so that the user's options win.
  std::string repeat = "--benchmark_repetitions=7";
  std::string shuffle = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> arguments = {argv[0], repeat.data(), shuffle.data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  const bool avx2 =
      std::erase_if(arguments, [](std::string_view text) { return text == "--avx2"; }) > 0;
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  if (avx2) hwy::DisableTargets(HWY_AVX2 - 1);  // better targets have lower bits

  std::vector<Workload> workloads;
  AddPeers(workloads);
  AddLibrary(workloads);
  AddElements(workloads);
  if (!avx2) AddCommand(workloads);  // another process, with all its targets

  Costs costs;
  for (const Workload& workload : workloads) Register(workload, costs);
  ProgressReporter progress;
  benchmark::RunSpecifiedBenchmarks(&progress);
  Report(costs);
}
