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
      entry["files"].push_back(WithScores({{"path", file.path.string()}}, file.scores[s]));
    }
    json["systems"].push_back(entry);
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
