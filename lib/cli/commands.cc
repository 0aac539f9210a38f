#include "cli/commands.h"

#include <sstream>

#include "lab/message.h"

namespace quell::cli {
namespace {

Settings SettingsFrom(const Options& options) {
  Settings settings;
  if (!options.preset.empty()) settings = LoadPreset(options.preset, options.preset_file);
  for (const auto& [setting, text] : options.settings) settings.Parse(Describe(setting).name, text);
  return settings;
}

std::unique_ptr<lab::Scorer> StartScorer(const Options& options) {
  return options.scorer.empty() ? nullptr : std::make_unique<lab::Scorer>(options.scorer);
}

// One for each name in --estimator.
std::vector<lab::System> SystemsFrom(Options options) {
  if (!options.settings.contains(Setting::kEstimator)) {
    const Settings settings = SettingsFrom(options);
    return {
        {options.preset.empty() ? settings.Text(Setting::kEstimator) : options.preset, settings}};
  }
  std::string& estimator = options.settings[Setting::kEstimator];
  if (estimator == "all") {
    estimator.clear();
    for (const Choice& choice : Describe(Setting::kEstimator).choices)
      (estimator += choice.name) += ',';
  }
  std::vector<lab::System> systems;
  std::istringstream list(estimator);
  while (std::getline(list, estimator, ',') || systems.empty()) {
    const Settings settings = SettingsFrom(options);
    systems.push_back({settings.Text(Setting::kEstimator), settings});
  }
  return systems;
}

lab::MetricSet MetricsFrom(const Options& options) {
  const bool has_scorer = !options.scorer.empty();
  lab::MetricSet metrics;
  for (const std::string& name : options.metrics) metrics.set(lab::FindMetric(name, has_scorer));
  if (options.noise.empty() && metrics[lab::kLogErr]) {
    throw std::invalid_argument(
        "log_err is unavailable without --noise, as it needs the true noise");
  }
  if (metrics.any()) return metrics;
  for (std::size_t m = 0; m < metrics.size(); ++m) {
    metrics[m] = has_scorer || !lab::kMetrics[m].needs_scorer;
  }
  return metrics.set(lab::kLogErr, !options.noise.empty());
}

EvalResult Eval(const Options& options, lab::Remarks& remarks, const lab::Progress& progress) {
  lab::EvaluationRequest request = {{options.clean, options.noise, options.snrs_db},
                                    options.noisy.empty() ? options.enhanced : options.noisy,
                                    options.plot,
                                    {},
                                    MetricsFrom(options)};
  if (request.paired.empty() && options.noise.empty()) {
    throw std::invalid_argument("eval needs --noisy, --enhanced, or --noise with --snr");
  }
  std::size_t main_system = 0;
  if (options.enhanced.empty()) {
    request.systems = SystemsFrom(options);
    if (!options.no_baseline) {
      request.systems.insert(request.systems.begin(), {"unprocessed", std::nullopt});
      main_system = 1;
    }
  } else if (options.settings.empty() && options.preset.empty()) {
    request.systems = {{"enhanced", std::nullopt}};
  } else {
    throw std::invalid_argument(
        "--enhanced is scored as it is; settings go with --noisy or --noise");
  }
  return {request, lab::Evaluate(request, StartScorer(options).get(), remarks, progress),
          main_system, options.scorer, options.per_file};
}

}  // namespace

Result Run(const Options& options, lab::Remarks& remarks, const lab::Progress& progress) {
  switch (options.command) {
    case Command::kEnhance:
      return lab::Enhance({options.input, options.output, options.plot, options.in_place},
                          SettingsFrom(options), remarks, progress);
    case Command::kEval:
      return Eval(options, remarks, progress);
    case Command::kPresets:
      return ListPresets(options.preset_file);
    default:
      return AllSettings();
  }
}

}  // namespace quell::cli
