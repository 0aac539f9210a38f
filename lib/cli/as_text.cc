#include "cli/reference.h"
#include "cli/results.h"
#include "cli/table.h"
#include "lab/message.h"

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
  return Format("Wrote %s: %.1f s of audio\n", what.c_str(), seconds);
}

std::string Text(const EvalResult& result) {
  const auto& [request, evaluation] = std::tie(result.request, result.evaluation);
  if (evaluation.files.empty()) return "";
  std::vector<Row> rows = {{"Mean of " + Counted(evaluation.files.size(), "file")}};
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
    for (const auto& file : evaluation.files)
      add("  " + file.path.filename().string(), file.scores[s]);
  }
  return Table(rows);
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
