// The C++ and C APIs. Each workload changes one thing: the rest is mono floats in 10 ms blocks.
#include <chrono>
#include <limits>
#include <memory>
#include <type_traits>

#include "quell/quell.h"
#include "quell/suppressor.h"
#include "workload.h"

namespace quell::bench {
namespace {

struct Job {
  int rate;
  Settings settings;
  int channels = 1;
  bool planar = false;
  double block_ms = 10;
  int streams = 1;
  bool silent = false;
};

template <typename Sample = float>
Work Suppress(const Job& job) {
  auto suppressors = std::make_shared<std::vector<Suppressor>>();
  for (int stream = 0; stream < job.streams; ++stream) {
    suppressors->emplace_back(job.settings).Configure({job.rate, job.channels});
  }
  const double scale = job.silent                   ? 0
                       : std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max()
                                                    : 1;
  std::vector<Sample> input;
  for (const float sample : Input(job.rate, job.channels))
    input.push_back(static_cast<Sample>(scale * sample));
  // Many streams take turns, as on a server, over a shorter stretch.
  if (job.streams > 1) input.resize(input.size() / 20);
  const std::size_t frames = test::Samples(job.block_ms / 1000, job.rate);

  return [=, block = std::vector<Sample>(frames * job.channels),
          planes = std::vector<Sample*>(job.channels)]() mutable {
    for (int channel = 0; channel < job.channels; ++channel)
      planes[channel] = &block[channel * frames];
    const AudioBlock audio = job.planar ? AudioBlock::Planar(planes.data(), frames)
                                        : AudioBlock::Interleaved(block.data(), frames);
    std::size_t done = 0;
    for (; done + block.size() <= input.size(); done += block.size()) {
      for (Suppressor& suppressor : *suppressors) {
        std::copy_n(&input[done], block.size(), block.begin());
        suppressor.Process(audio);
      }
    }
    return static_cast<double>(done) * job.streams / job.rate;
  };
}

Work SuppressThroughC(int rate, const std::string& estimator) {
  const std::shared_ptr<quell_suppressor> suppressor(quell_create(), quell_destroy);
  quell_set_text(suppressor.get(), "estimator", estimator.c_str());
  quell_configure(suppressor.get(), rate, 1, 0);
  return [=, input = Input(rate), block = test::Signal(rate / 100)]() mutable {
    for (std::size_t n = 0; n < input.size(); n += block.size()) {
      std::copy_n(&input[n], block.size(), block.begin());
      quell_process_f32(suppressor.get(), block.data(), block.size());
    }
    return 2;
  };
}

void AddVariations(std::vector<Workload>& workloads, int rate, const std::string& estimator) {
  const Settings settings = Settings().Parse("estimator", estimator);
  const auto add = [&](const std::string& what, const Job& job,
                       Work (*make)(const Job&) = Suppress<>) {
    workloads.push_back({estimator + " " + what, rate, [=] { return make(job); }});
  };
  const auto set = [&](const std::string& name, const char* value) {
    add(name + "=" + value, {rate, Settings(settings).Parse(name, value)});
  };
  for (const Choice& rule : Describe(Setting::kGainRule).choices.subspan(1))
    set("gain-rule", rule.name);
  set("snr-estimator", "cepstral");
  set("latency", "8");
  set("latency", "32");
  set("bypass", "true");
  add("S16", {rate, settings}, Suppress<std::int16_t>);
  add("S32", {rate, settings}, Suppress<std::int32_t>);
  add("F64", {rate, settings}, Suppress<double>);
  for (const int channels : kChannelCounts) {
    const std::string what = std::to_string(channels) + " channels";
    add(what, {.rate = rate, .settings = settings, .channels = channels});
    add(what + " planar",
        {.rate = rate, .settings = settings, .channels = channels, .planar = true});
  }
  add("2.5 ms blocks", {.rate = rate, .settings = settings, .block_ms = 2.5});
  add("1 s blocks", {.rate = rate, .settings = settings, .block_ms = 1000});
  add("silence", {.rate = rate, .settings = settings, .silent = true});
  workloads.push_back(
      {estimator + " C API", rate, [=] { return SuppressThroughC(rate, estimator); }});
}

}  // namespace

void AddLibrary(std::vector<Workload>& workloads) {
  for (const int rate : kRates) {
    for (const Choice& estimator : Describe(Setting::kEstimator).choices) {
      const Job job = {rate, Settings().Parse("estimator", estimator.name)};
      workloads.push_back({estimator.name, rate, [=] { return Suppress(job); }});
    }
  }
  for (const int rate : kMainRates) {
    for (const char* estimator : {"learned", "deep", "regional"})
      AddVariations(workloads, rate, estimator);
    for (const Choice& estimator : Describe(Setting::kEstimator).choices) {
      const Job job = {
          .rate = rate, .settings = Settings().Parse("estimator", estimator.name), .streams = 500};
      workloads.push_back(
          {std::string(estimator.name) + " 500 streams", rate, [=] { return Suppress(job); }});
    }
  }
}

double TailOverMedian(int rate, const char* estimator, int runs) {
  using Clock = std::chrono::steady_clock;
  Suppressor suppressor(Settings().Parse("estimator", estimator));
  suppressor.Configure({rate, 1});
  const test::Signal input = Input(rate);
  test::Signal block(rate / 100);
  std::vector<Clock::duration> calls(30000, Clock::duration::max());
  for (int run = 0; run < runs; ++run, suppressor.Reset()) {
    for (std::size_t call = 0; call < calls.size(); ++call) {
      std::copy_n(&input[call * block.size() % input.size()], block.size(), block.begin());
      const auto start = Clock::now();
      suppressor.Process(AudioBlock::Interleaved(block.data(), block.size()));
      calls[call] = std::min(calls[call], Clock::now() - start);
    }
  }
  std::ranges::sort(calls);
  return std::chrono::duration<double>(calls[calls.size() * 999 / 1000]) / calls[calls.size() / 2];
}

}  // namespace quell::bench
