#pragma once

#include <variant>

#include "lab/enhance.h"
#include "lab/evaluate.h"
#include "lab/papers/jeon.h"
#include "lab/papers/li.h"
#include "lab/tune.h"
#include "quell/presets.h"

namespace quell::cli {

struct EvalResult {
  lab::EvaluationRequest request;
  lab::Evaluation evaluation;
  std::size_t main_system;  // the first that was asked for
  std::string scorer;
  bool per_file;
};

struct TuneResult {
  lab::TuneRequest request;
  lab::Tuned tuned;
  std::string name;
  std::filesystem::path file;
  std::string launch_line;
};

using Result =
    std::variant<std::vector<lab::EnhancedFile>, EvalResult, TuneResult, lab::LiExperiment,
                 lab::JeonExperiment, std::vector<Preset>, std::span<const SettingInfo>>;

std::string AsText(const Result& result);
std::string AsJson(const Result& result, const lab::Remarks& remarks);

}  // namespace quell::cli
