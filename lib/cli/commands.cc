#include "cli/commands.h"

#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "lab/media/pending_file.h"
#include "lab/message.h"
#include "lab/search/objective.h"
#include "lab/search/parameters.h"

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

lab::Material MaterialFrom(const Options& options) {
  return {options.clean, options.noise, options.snrs_db,
          options.noisy.empty() ? options.enhanced : options.noisy};
}

lab::EnhanceRequest EnhanceRequestFrom(const Options& options) {
  std::vector<std::filesystem::path> inputs(options.paths.begin(), options.paths.end());
  const std::filesystem::path output = inputs.back();
  if (inputs.size() > 1) {
    inputs.pop_back();
  } else if (!options.in_place || output == lab::kStandardStream) {
    throw std::invalid_argument("enhance needs IN and OUT, or --in-place with one file or folder");
  }
  if (output == lab::kStandardStream && isatty(STDOUT_FILENO) != 0) {
    throw std::invalid_argument("standard output is a terminal; send it to a file or a program");
  }
  return {inputs,          output,         options.plot,  options.in_place,
          options.salvage, options.format, options.codec, options.bit_rate};
}

EvalResult Eval(const Options& options, lab::Remarks& remarks, const lab::Progress& progress) {
  lab::EvaluationRequest request = {MaterialFrom(options), options.plot, {}, MetricsFrom(options)};
  if (request.material.paired.empty() && options.noise.empty()) {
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

bool IsPlain(const std::string& text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char c) {
    return g_ascii_isalnum(c) || (c & 0x80) != 0 || punctuation.find(c) != std::string_view::npos;
  });
}

// One word for the shell, and within it one value for gst-launch.
std::string LaunchWord(const std::string& property, const std::string& value) {
  if (IsPlain(value, "-_./")) return property + '=' + value;
  std::string word = property + "=\"";
  for (const char c : value) (word += c == '"' || c == '\\' ? "\\" : "") += c;
  const g_autofree gchar* quoted = g_shell_quote((word + '"').c_str());
  return quoted;
}

// What would stop the preset from being saved or used is found before the search, not after.
void CheckDestination(const std::string& name, const std::filesystem::path& file) {
  if (name.empty() || name[0] == '_' || !IsPlain(name, "-_.") ||
      !g_utf8_validate(name.c_str(), -1, nullptr)) {
    throw std::invalid_argument("'" + name +
                                "' cannot name a preset in a launch line: use letters, digits, "
                                "'-', '.' and, after the first, '_'");
  }
  std::error_code reported_below;
  if (std::filesystem::exists(file, reported_below)) ListPresets(file);
  std::filesystem::create_directories(file.parent_path(), reported_below);
  const lab::PendingFile never_committed(file);
}

std::vector<lab::Axis> AxesFrom(const Options& options, const Settings& start) {
  if (!options.parameters.empty()) return lab::ParseAxes(options.parameters, start);
  std::vector<lab::Axis> axes = lab::DefaultAxes(start);
  std::erase_if(axes,
                [&](const lab::Axis& axis) { return options.settings.contains(axis.setting); });
  if (axes.empty()) {
    throw std::invalid_argument(
        "every usual parameter is fixed by an option; name some in --parameters");
  }
  return axes;
}

TuneResult Tune(const Options& options, lab::Remarks& remarks, const lab::Progress& progress) {
  if (options.noise.empty() && options.noisy.empty()) {
    throw std::invalid_argument("tune needs --noisy, or --noise with --snr");
  }
  const Settings start = SettingsFrom(options);
  const auto& method = lab::SearchMethod::Named(options.search.empty() ? "fast" : options.search);
  const lab::TuneRequest request = {MaterialFrom(options),
                                    options.seconds,
                                    start,
                                    AxesFrom(options, start),
                                    method,
                                    options.max_evaluations.value_or(method.default_budget),
                                    lab::FindObjective(options.objective, !options.scorer.empty()),
                                    options.plot};
  const auto file =
      options.output.empty() ? UserPresetFile() : std::filesystem::absolute(options.output);
  CheckDestination(options.name, file);

  const lab::Tuned tuned = lab::Tune(request, StartScorer(options).get(), remarks, progress);
  const std::string comment = lab::Format(
      "Tuned on %s: %s from %.3f to %.3f on unseen speech",
      (options.noise.empty() ? options.noisy : options.noise).c_str(),
      lab::kMetrics[request.objective].name, tuned.held_out.before, tuned.held_out.after);
  SavePreset({options.name, comment}, tuned.settings, file);

  const std::string from_file = options.output.empty() ? "" : LaunchWord("preset-file", file) + ' ';
  return {request, tuned, options.name, file,
          "gst-launch-1.0 filesrc location=noisy.wav ! wavparse ! noisesuppress " + from_file +
              "@preset=" + options.name + " ! wavenc ! filesink location=clean.wav"};
}

}  // namespace

Result Run(const Options& options, lab::Remarks& remarks, const lab::Progress& progress) {
  switch (options.command) {
    case Command::kEnhance:
      return lab::Enhance(EnhanceRequestFrom(options), SettingsFrom(options), remarks, progress);
    case Command::kEval:
      return Eval(options, remarks, progress);
    case Command::kTune:
      return Tune(options, remarks, progress);
    case Command::kReproduceLi:
      return lab::ReproduceLi(options.clean, options.noise, options.plot, remarks, progress);
    case Command::kReproduceJeon:
      return lab::ReproduceJeon(
          options.clean, options.noise,
          options.snrs_db.empty() ? std::vector{0.0} : options.snrs_db,
          lab::SearchMethod::Named(options.search.empty() ? "jeon" : options.search),
          lab::FindObjective(options.objective, !options.scorer.empty()),
          StartScorer(options).get(), remarks, progress);
    case Command::kPresets:
      return ListPresets(options.preset_file);
    default:
      return AllSettings();
  }
}

}  // namespace quell::cli
