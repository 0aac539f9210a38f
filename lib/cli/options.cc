#include "cli/options.h"

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdlib>

#include "settings/allowed_values.h"

namespace quell::cli {
namespace {

// `CLI::Range` lets NaN through.
CLI::Validator Within(double min, double max) {
  const std::string range = CLI::detail::to_string(min) + " to " + CLI::detail::to_string(max);
  return {[=](const std::string& text) {
            const double value = std::strtod(text.c_str(), nullptr);
            return value >= min && value <= max ? "" : "must be from " + range + ", not " + text;
          },
          ""};
}

// "128k", "128000" and "128" are the same, since no codec has a rate below 1000 b/s.
std::int64_t ParseBitRate(const std::string& text) {
  char* unit = nullptr;
  double rate = std::strtod(text.c_str(), &unit);
  const bool in_thousands = CLI::detail::to_lower(unit) == "k";
  if (in_thousands || rate < 1000) rate *= 1000;
  if ((*unit != '\0' && !in_thousands) || !(rate >= 4000 && rate <= 1e7)) {
    throw CLI::ValidationError("--bit-rate", "must be from 4k to 10000k, not " + text);
  }
  return std::llround(rate);
}

class Parser {
 public:
  Parser() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "quell " QUELL_VERSION);
    AddEnhance();
    AddEval();
    AddTune();
    AddReproduce();
    CLI::App* presets = AddCommand(app_, Command::kPresets, "presets", "List the presets");
    presets->add_option("--preset-file", options_.preset_file, "Look here, not in the usual places")
        ->type_name("FILE");
    AddCommand(app_, Command::kSettings, "settings", "Print the settings reference as Markdown");
  }

  Options Parse(std::vector<std::string> reversed_arguments) {
    try {
      app_.parse(reversed_arguments);
    } catch (const CLI::ParseError& error) {
      std::exit(app_.exit(error) == 0 ? 0 : kUsageError);
    }
    return options_;
  }

 private:
  CLI::App* AddCommand(CLI::App& parent, Command command, const char* name, const char* help) {
    CLI::App* app = parent.add_subcommand(name, help);
    app->callback([this, command] { options_.command = command; });
    app->add_flag("--json", options_.json, "Print one JSON document");
    return app;
  }

  void AddSettings(CLI::App* app) {
    CLI::Option* preset =
        app->add_option("--preset", options_.preset, "Start from a preset; see `quell presets`");
    preset->type_name("NAME")->group("Settings");
    app->add_option("--preset-file", options_.preset_file, "The file that holds the preset")
        ->type_name("FILE")
        ->needs(preset)
        ->group("Settings");
    for (const SettingInfo& info : AllSettings()) {
      const std::string help = std::string(info.description) + " (" + AllowedValues(info) +
                               "; default " + Settings().Text(info.id) + ")";
      const auto store = [this, &info](const std::string& text) {
        options_.settings[info.id] = text;
      };
      app->add_option_function<std::string>(std::string("--") + info.name, store, help)
          ->type_name(info.type == SettingType::kBoolean ? "[BOOL]" : "VALUE")
          ->group("Settings");
    }
  }

  void AddPlot(CLI::App* app, const char* help) {
    app->add_option("--plot", options_.plot, help)->type_name("FILE.png");
  }

  CLI::Option* AddScorer(CLI::App* app) {
    return app
        ->add_option("--scorer", options_.scorer,
                     "A program that computes PESQ, such as quell-pesq")
        ->type_name("COMMAND");
  }

  CLI::Option* AddSnrs(CLI::App* app, const char* help) {
    CLI::Option* snr = app->add_option("--snr", options_.snrs_db, help);
    return snr->type_name("DB")->delimiter(',')->check(Within(-60, 60));
  }

  // Returns the option for the noise.
  CLI::Option* AddMaterial(CLI::App* app, const char* noisy_help) {
    app->add_option("--clean", options_.clean, "Clean speech")->type_name("PATH")->required();
    CLI::Option* noise = app->add_option("--noise", options_.noise, "Noise to add to it");
    CLI::Option* snr = AddSnrs(app, "The SNR; several take turns")->needs(noise);
    app->add_option("--noisy", options_.noisy, noisy_help)->type_name("PATH")->excludes(noise);
    return noise->type_name("PATH")->needs(snr);
  }

  void AddEnhance() {
    CLI::App* app = AddCommand(app_, Command::kEnhance, "enhance", "Remove noise from recordings");
    app->add_option("PATHS", options_.paths,
                    "IN... OUT: files, folders, or - for standard input or output")
        ->type_name("")
        ->required();
    app->add_flag("--in-place", options_.in_place, "Let OUT be IN, and replace it");
    app->add_flag("--salvage", options_.salvage, "Clean what there is of a file that is cut short");
    app->add_option("--format", options_.format, "The container, where OUT is - or a folder")
        ->type_name("EXTENSION")
        ->transform([](const std::string& text) {
          return CLI::detail::to_lower(text.substr(text.starts_with('.') ? 1 : 0));
        });
    app->add_option("--codec", options_.codec, "The audio codec, such as aac, opus or pcm_s24le")
        ->type_name("NAME");
    app->add_option_function<std::string>(
           "--bit-rate",
           [this](const std::string& text) { options_.bit_rate = ParseBitRate(text); },
           "Of each audio track, as in 128k")
        ->type_name("RATE");
    AddPlot(app, "Draw the first file's spectrogram before and after");
    AddSettings(app);
  }

  void AddEval() {
    CLI::App* app = AddCommand(app_, Command::kEval, "eval", "Measure against clean speech");
    app->footer(
        "A PATH is a file or a folder. To compare estimators: --estimator imcra,mmse or all.");
    CLI::Option* noise = AddMaterial(app, "Noisy speech to enhance and score");
    app->add_option("--enhanced", options_.enhanced, "Speech to score as it is")
        ->type_name("PATH")
        ->excludes(noise)
        ->excludes("--noisy");
    app->add_option("--metrics", options_.metrics, "Only these, as in stoi,si_sdr")
        ->type_name("NAME")
        ->delimiter(',');
    AddScorer(app);
    app->add_flag("--per-file", options_.per_file, "Print a row for each file too");
    app->add_flag("--no-baseline", options_.no_baseline, "Do not score the unprocessed audio");
    AddPlot(app, "Draw the first file's spectrograms and, with --noise, the tracked noise");
    AddSettings(app);
  }

  void AddSearch(CLI::App* app, const std::string& usual_method) {
    app->add_option("--search", options_.search, "fast, jeon or grid; default " + usual_method)
        ->type_name("METHOD");
    app->add_option("--objective", options_.objective,
                    "The metric to raise; default fidelity, or jeon_covl with --scorer")
        ->type_name("NAME");
    AddScorer(app);
  }

  void AddTune() {
    CLI::App* app = AddCommand(app_, Command::kTune, "tune", "Find the best settings for a noise");
    app->footer("A PATH is a file or a folder. Ctrl-C ends the search and keeps the best so far.");
    AddMaterial(app, "Noisy recordings of the clean speech, in place of --noise");
    app->add_option("--name", options_.name, "The name of the new preset")
        ->type_name("NAME")
        ->required();
    app->add_option("--out", options_.output, "The preset file to add it to; default: your own")
        ->type_name("FILE");
    AddSearch(app, "fast");
    app->add_option("--parameters", options_.parameters,
                    "The settings to search, with commas between")
        ->type_name("NAME[=LOW:HIGH]")
        ->delimiter(',');
    app->add_option("--max-evaluations", options_.max_evaluations,
                    "Default 300 for fast, else 150000")
        ->type_name("COUNT")
        ->check(Within(1, 1e7));
    app->add_option("--seconds", options_.seconds, "The most speech to search on; default 120")
        ->type_name("SECONDS")
        ->check(Within(1, 7200));
    AddPlot(app, "Draw the search over the first two parameters");
    AddSettings(app);
  }

  void AddReproduce() {
    CLI::App* papers = app_.add_subcommand("reproduce", "Repeat a paper's experiments");
    papers->require_subcommand(1);
    CLI::App* li =
        AddCommand(*papers, Command::kReproduceLi, "li", "Li et al. 2016: Table 1, Fig. 2");
    CLI::App* jeon =
        AddCommand(*papers, Command::kReproduceJeon, "jeon", "Jeon et al. 2018: Tables 1, 2");
    for (CLI::App* app : {li, jeon}) {
      app->add_option("--clean", options_.clean, "Clean speech")->type_name("FOLDER")->required();
      app->add_option("--noise", options_.noise, "Noise, named as in NOISEX-92")
          ->type_name("FOLDER")
          ->required();
    }
    AddPlot(li, "Draw Fig. 2");
    AddSnrs(jeon, "The SNRs to search at, in turn; default 0");
    AddSearch(jeon, "jeon");
  }

  Options options_;
  CLI::App app_{"Removes noise from speech, measures the result, and tunes the settings.", "quell"};
};

bool IsBareSwitch(const std::string& argument, const char* next) {
  for (const SettingInfo& info : AllSettings()) {
    if (info.type != SettingType::kBoolean || argument != std::string("--") + info.name) continue;
    try {
      Settings().Parse(info.name, next != nullptr ? next : "");
    } catch (const Error&) {
      return true;
    }
  }
  return false;
}

}  // namespace

Options ParseArguments(int argc, char** argv) {
  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i) {
    reversed.emplace_back(argv[i]);
    // A switch takes the next word only if that is a truth value, and not a file name.
    if (IsBareSwitch(argv[i], argv[i + 1])) reversed.back() += "=true";
  }
  return Parser().Parse(reversed);
}

}  // namespace quell::cli
