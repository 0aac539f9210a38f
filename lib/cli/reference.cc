#include "cli/reference.h"

#include "cli/table.h"
#include "lab/message.h"
#include "settings/allowed_values.h"

namespace quell::cli {
namespace {

std::string Code(const std::string& text) { return '`' + text + '`'; }

std::string SettingsTable() {
  std::vector<Row> rows = {{"Name", "Values", "Default", "Meaning"}};
  for (const SettingInfo& info : AllSettings()) {
    rows.push_back({Code(info.name), info.choices.empty() ? AllowedValues(info) : "see below",
                    Code(Settings().Text(info.id)), info.description});
  }
  return Table(rows, 4);
}

std::string ChoiceTable(const SettingInfo& info) {
  std::vector<Row> rows = {{"Value", "Number", "Meaning"}};
  for (const Choice& choice : info.choices) {
    rows.push_back({Code(choice.name), std::to_string(rows.size() - 1), choice.description});
  }
  return Table(rows, 3);
}

std::string EstimatorTable() {
  std::vector<Row> rows = {{"Setting"}, {"hop, ms"}};
  std::vector<Settings> best;
  for (const Choice& choice : Describe(Setting::kEstimator).choices) {
    best.push_back(Settings().Parse("estimator", choice.name).Resolved());
    rows[0].push_back(Code(choice.name));
    rows[1].push_back(
        lab::Format("%g", ReferenceHopMs(best.back().Get<Estimator>(Setting::kEstimator))));
  }
  for (const SettingInfo& info : AllSettings()) {
    Row row = {Code(info.name)};
    bool depends = false;
    for (const Settings& settings : best) {
      const bool applies = Applies(info.id, settings.Get<Estimator>(Setting::kEstimator));
      row.push_back(applies ? settings.Text(info.id) : "-");
      depends |= settings.Get(info.id) != info.default_value;
    }
    if (depends && info.id != Setting::kEstimator) rows.push_back(row);
  }
  return Table(rows, rows[0].size());
}

}  // namespace

std::string SettingsReference() {
  std::string page = R"(# Settings

<!-- Written by `quell settings > docs/settings.md` from the library's settings table. -->

A setting has the same name as a property of `noisesuppress`, an option of `quell`, a key in a
preset and a name in the C and C++ APIs. A value out of range is refused, and the old one stays.

)" + SettingsTable() +
                     R"(
## Defaults by estimator

This is what `auto` and 0 stand for. A dash marks a setting that the estimator ignores.

A smoothing value is the number that the estimator's paper would print, at the hop below. Quell
converts it, so that it smooths over the same time at every rate and latency.

)" + EstimatorTable();
  for (const SettingInfo& info : AllSettings()) {
    if (!info.choices.empty()) page += "\n## " + Code(info.name) + "\n\n" + ChoiceTable(info);
  }
  return page;
}

}  // namespace quell::cli
