#include "cli/reference.h"
#include "cli/results.h"
#include "cli/table.h"
#include "lab/message.h"
#include "lab/search/parameters.h"

namespace quell::cli {
namespace {

using lab::Format;
using lab::kMetrics;

std::string Counted(std::size_t count, const char* noun) {
  return Format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

std::string Text(const std::vector<lab::EnhancedFile>& files) {
  if (files.empty()) return "";
  double seconds = 0;
  for (const lab::EnhancedFile& file : files)
    seconds += static_cast<double>(file.frames) / file.rate;
  const std::string what =
      files.size() == 1 ? files[0].output.string() : Counted(files.size(), "file");
  if (what == "-") return "";
  return Format("Wrote %s: %.1f s of audio\n", what.c_str(), seconds);
}

std::string Text(const EvalResult& result) {
  const auto& request = result.request;
  const auto& evaluation = result.evaluation;
  if (evaluation.files.empty()) return "";
  const char* scored = request.material.noise.empty() ? "file" : "mixture";
  std::vector<Row> rows = {{"Mean of " + Counted(evaluation.files.size(), scored)}};
  for (std::size_t m = 0; m < kMetrics.size(); ++m) {
    if (request.metrics[m]) rows[0].emplace_back(kMetrics[m].name);
  }
  const auto add = [&](const std::string& name, const lab::Scores& scores) {
    Row& row = rows.emplace_back(Row{name});
    for (std::size_t m = 0; m < kMetrics.size(); ++m) {
      if (request.metrics[m]) row.push_back(Fixed(scores[m], kMetrics[m].decimals));
    }
  };
  for (std::size_t s = 0; s < request.systems.size(); ++s) {
    add(request.systems[s].name, evaluation.Mean(s));
    if (!result.per_file) continue;
    for (const auto& file : evaluation.files) {
      const std::string mixed =
          file.noise.empty() ? ""
                             : Format(" + %s at %g dB", file.noise.filename().c_str(), file.snr_db);
      add("  " + file.path.filename().string() + mixed, file.scores[s]);
    }
  }
  return Table(rows);
}

std::string Text(const TuneResult& result) {
  const lab::Tuned& tuned = result.tuned;
  const lab::MetricInfo& metric = kMetrics[result.request.objective];
  std::vector<Row> values = {{"Setting", "before", "after"}};
  for (const lab::Axis& axis : result.request.axes) {
    values.push_back({Describe(axis.setting).name,
                      result.request.start.Resolved().Text(axis.setting),
                      tuned.settings.Resolved().Text(axis.setting)});
  }
  const auto scores = [&](const char* name, const lab::Tuned::Outcome& outcome) -> Row {
    return {Format("%s: %s, %.0f s", name, Counted(outcome.sentences, "sentence").c_str(),
                   outcome.seconds),
            Fixed(outcome.unprocessed, metric.decimals), Fixed(outcome.before, metric.decimals),
            Fixed(outcome.after, metric.decimals)};
  };
  return Format("The %s search %s after %s.\n\n", result.request.method.name,
                tuned.interrupted ? "was interrupted" : "ended",
                Counted(tuned.evaluations, "evaluation").c_str()) +
         Table(values) + '\n' +
         Table({{metric.name, "unprocessed", "before", "after"},
                scores("searched", tuned.searched),
                scores("kept aside", tuned.held_out)}) +
         (tuned.helped() ? ""
                         : "\nTuning did not help on the sentences kept aside. Stay with the "
                           "settings from before, or tune on more speech.\n") +
         Format("\nSaved '%s' in %s. To use it:\n\n  %s\n", result.name.c_str(),
                result.file.c_str(), result.launch_line.c_str());
}

std::string Beside(double ours, double other, int decimals) {
  return Fixed(ours, decimals) + (std::isnan(other) ? "" : " (" + Fixed(other, decimals) + ")");
}

std::string Text(const lab::LiExperiment& experiment) {
  using Cell = lab::LiExperiment::Cell;
  using Column = lab::LiExperiment::ByEstimator Cell::*;
  const auto table = [&](Column ours, Column paper, Column variant, const char* variant_name) {
    std::vector<Row> rows = {{"Noise", "SNR"}};
    for (const char* name : lab::LiExperiment::kEstimators) rows[0].emplace_back(name);
    for (const char* name : lab::LiExperiment::kEstimators) {
      rows[0].push_back(Format("%s, %s", name, variant_name));
    }
    for (const Cell& cell : experiment.cells) {
      Row& row = rows.emplace_back(Row{cell.noise, Fixed(cell.snr_db, 0)});
      for (std::size_t e = 0; e < (cell.*ours).size(); ++e) {
        row.push_back(Beside((cell.*ours)[e], (cell.*paper)[e], 2));
      }
      for (const double value : cell.*variant) row.push_back(Fixed(value, 2));
    }
    return Table(rows);
  };
  std::vector<Row> ablations = {{"Feature removed", "Mean LogErr"}};
  for (const auto& [without, log_err, paper_log_err] : experiment.ablations) {
    ablations.push_back({without, Beside(log_err, paper_log_err, 3)});
  }
  return Format("On %.0f s of speech, in dB. The paper's figures are in brackets.\n\n",
                experiment.seconds) +
         "LogErr against the smoothed noise, and against its true power:\n\n" +
         table(&Cell::log_err, &Cell::paper_log_err, &Cell::true_log_err, "true") +
         "\nSegmental SNR over all frames, and over those with speech:\n\n" +
         table(&Cell::seg_snr, &Cell::paper_seg_snr, &Cell::speech_seg_snr, "speech") + '\n' +
         Table(ablations);
}

std::string Text(const lab::JeonExperiment& experiment) {
  using Noise = lab::JeonExperiment::Row;
  std::vector<Row> found = {{"Noise", "evaluations", "score"}};
  for (const lab::Axis& axis : lab::JeonAxes()) found[0].emplace_back(Describe(axis.setting).name);
  std::vector<Row> quality = {{"Noise", "IMCRA"}};
  for (const double snr_db : lab::kPaperSnrsDb) quality[0].push_back(Format("%g dB", snr_db));
  const auto add = [&](Row row, const auto& ours, const auto& paper, int decimals) {
    for (std::size_t s = 0; s < ours.size(); ++s)
      row.push_back(Beside(ours[s], paper[s], decimals));
    quality.push_back(row);
  };

  for (const Noise& noise : experiment.rows) {
    Row& row =
        found.emplace_back(Row{noise.noise, Beside(noise.evaluations, noise.paper_evaluations, 0),
                               Fixed(noise.search_score, 3)});
    for (const lab::Axis& axis : lab::JeonAxes()) {
      row.push_back(noise.settings.Text(axis.setting) + " (" +
                    noise.paper_settings.Text(axis.setting) + ")");
    }
    add({noise.noise, "conventional"}, noise.quality.conventional, noise.paper_quality.conventional,
        3);
    add({noise.noise, "tuned"}, noise.quality.tuned, noise.paper_quality.tuned, 3);
  }
  add({"mean gain, %", ""}, experiment.MeanGain(&Noise::quality),
      experiment.MeanGain(&Noise::paper_quality), 1);
  std::string snrs;
  for (const double snr_db : experiment.search_snrs_db)
    snrs += Format(snrs.empty() ? "%g" : ", %g", snr_db);
  return Format(
             "The %s search for %s, on %.1f s of speech at %s dB. The paper's figures are in "
             "brackets%s.\n\n",
             experiment.search.c_str(), kMetrics[experiment.objective].name,
             experiment.search_seconds, snrs.c_str(),
             experiment.objective == lab::kJeonCovl
                 ? ""
                 : "; its scores are jeon_covl, which needs --scorer") +
         Table(found) + "\nOn other sentences:\n\n" + Table(quality, 2);
}

std::string Text(const std::vector<Preset>& presets) {
  std::vector<Row> rows = {{"Preset", "Comment"}};
  for (const Preset& preset : presets) rows.push_back({preset.name, preset.comment});
  return Table(rows, 2);
}

std::string Text(std::span<const SettingInfo> /*settings*/) { return SettingsReference(); }

}  // namespace

std::string AsText(const Result& result) {
  return std::visit([](const auto& any) { return Text(any); }, result);
}

}  // namespace quell::cli
