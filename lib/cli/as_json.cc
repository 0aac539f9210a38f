#include <nlohmann/json.hpp>

#include "cli/results.h"

namespace quell::cli {
namespace {

using Json = nlohmann::ordered_json;
using lab::kMetrics;

Json Value(const Settings& settings, const SettingInfo& info) {
  if (info.type == SettingType::kNumber) return settings.Get(info.id);
  if (info.type == SettingType::kBoolean) return settings.Get<bool>(info.id);
  return settings.Text(info.id);
}

Json Document(const Settings& settings) {
  Json json;
  for (const SettingInfo& info : AllSettings()) json[info.name] = Value(settings, info);
  return json;
}

// NaN is written as null.
Json WithScores(Json json, const lab::Scores& scores) {
  for (std::size_t m = 0; m < kMetrics.size(); ++m) json[kMetrics[m].name] = scores[m];
  return json;
}

Json Document(const std::vector<lab::EnhancedFile>& files) {
  Json list = Json::array();
  for (const lab::EnhancedFile& file : files) {
    list.push_back({{"input", file.input.string()},
                    {"output", file.output.string()},
                    {"rate", file.rate},
                    {"channels", file.channels},
                    {"frames", file.frames}});
  }
  return {{"files", list}};
}

Json Document(const EvalResult& result) {
  Json json = WithScores({}, result.evaluation.Mean(result.main_system));
  json["file_count"] = result.evaluation.files.size();
  if (!result.scorer.empty()) json["scorer"] = result.scorer;
  for (std::size_t s = 0; s < result.request.systems.size(); ++s) {
    const lab::System& system = result.request.systems[s];
    Json entry = WithScores({{"name", system.name}}, result.evaluation.Mean(s));
    if (system.settings) entry["settings"] = Document(system.settings->Resolved());
    entry["files"] = Json::array();
    for (const auto& file : result.evaluation.files) {
      Json row = {{"path", file.path.string()}};
      row.update(file.noise.empty() ? Json{{"lag_ms", file.lag_ms}}
                                    : Json{{"noise", file.noise.string()}, {"snr", file.snr_db}});
      entry["files"].push_back(WithScores(row, file.scores[s]));
    }
    json["systems"].push_back(entry);
  }
  return json;
}

Json Document(const lab::Tuned::Outcome& outcome) {
  return {{"sentences", outcome.sentences},
          {"seconds", outcome.seconds},
          {"unprocessed", outcome.unprocessed},
          {"before", outcome.before},
          {"after", outcome.after}};
}

Json Document(const TuneResult& result) {
  const lab::Tuned& tuned = result.tuned;
  Json parameters;
  for (const lab::Axis& axis : result.request.axes) {
    parameters[Describe(axis.setting).name] = {axis.low, axis.high};
  }
  return {{"evaluations", tuned.evaluations},
          {"score_before", tuned.held_out.before},
          {"score_after", tuned.held_out.after},
          {"helped", tuned.helped()},
          {"interrupted", tuned.interrupted},
          {"search", result.request.method.name},
          {"objective", kMetrics[result.request.objective].name},
          {"parameters", parameters},
          {"settings", Document(tuned.settings.Resolved())},
          {"searched", Document(tuned.searched)},
          {"held_out", Document(tuned.held_out)},
          {"preset", result.name},
          {"preset_file", result.file.string()},
          {"launch_line", result.launch_line}};
}

Json Document(const lab::LiExperiment& experiment) {
  Json json = {{"seconds", experiment.seconds}};
  for (const auto& cell : experiment.cells) {
    Json entry = {{"noise", cell.noise}, {"snr", cell.snr_db}};
    for (std::size_t e = 0; e < cell.log_err.size(); ++e) {
      entry[lab::LiExperiment::kEstimators[e]] = {{"log_err", cell.log_err[e]},
                                                  {"true_log_err", cell.true_log_err[e]},
                                                  {"seg_snr", cell.seg_snr[e]},
                                                  {"speech_seg_snr", cell.speech_seg_snr[e]},
                                                  {"paper_log_err", cell.paper_log_err[e]},
                                                  {"paper_seg_snr", cell.paper_seg_snr[e]}};
    }
    json["cells"].push_back(entry);
  }
  for (const auto& [without, log_err, paper_log_err] : experiment.ablations) {
    json["ablations"].push_back(
        {{"without", without}, {"log_err", log_err}, {"paper_log_err", paper_log_err}});
  }
  return json;
}

Json Document(const lab::JeonExperiment& experiment) {
  Json json = {{"search", experiment.search},
               {"objective", kMetrics[experiment.objective].name},
               {"search_snrs", experiment.search_snrs_db},
               {"search_seconds", experiment.search_seconds},
               {"snrs", lab::kPaperSnrsDb},
               {"mean_gain_percent", experiment.MeanGain(&lab::JeonExperiment::Row::quality)}};
  for (const auto& row : experiment.rows) {
    json["noises"].push_back({{"noise", row.noise},
                              {"evaluations", row.evaluations},
                              {"search_score", row.search_score},
                              {"settings", Document(row.settings)},
                              {"conventional", row.quality.conventional},
                              {"tuned", row.quality.tuned}});
  }
  return json;
}

Json Document(const std::vector<Preset>& presets) {
  Json list;
  for (const Preset& preset : presets) {
    list.push_back({{"name", preset.name}, {"comment", preset.comment}});
  }
  return {{"presets", list}};
}

Json Document(std::span<const SettingInfo> settings) {
  Json list;
  for (const SettingInfo& info : settings) {
    Json entry = {
        {"name", info.name}, {"default", Value({}, info)}, {"description", info.description}};
    if (info.type == SettingType::kNumber) {
      entry.update({{"min", info.min}, {"max", info.max}, {"unit", info.unit}});
    }
    for (const Choice& choice : info.choices) entry["choices"].push_back(choice.name);
    list.push_back(entry);
  }
  return {{"settings", list}};
}

}  // namespace

std::string AsJson(const Result& result, const lab::Remarks& remarks) {
  Json json = std::visit([](const auto& any) { return Document(any); }, result);
  json["notes"] = remarks.notes;
  json["errors"] = remarks.errors;
  // File names need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace quell::cli
