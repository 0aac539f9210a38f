#pragma once

#include <optional>

#include "lab/audio/folder.h"
#include "lab/metrics/scores.h"
#include "quell/settings.h"

namespace quell::lab {

// Clean speech and the noise to add to it: files or folders.
struct Material {
  std::filesystem::path clean;
  std::filesystem::path noise;
  std::vector<double> snrs_db;
};

struct System {
  std::string name;
  std::optional<Settings> settings;  // none for the audio as it is
};

struct EvaluationRequest {
  Material material;
  std::filesystem::path paired;  // in place of the material's noise: files that go with the clean
  std::filesystem::path plot;    // of the first file, if not empty
  std::vector<System> systems;
  MetricSet metrics;
};

struct Evaluation {
  struct File {
    std::filesystem::path path;
    std::vector<Scores> scores;  // by system
    std::string note;
  };

  Scores Mean(std::size_t system) const;

  std::vector<File> files;  // those that could be scored
};

// Channels are scored one by one, and averaged.
Evaluation Evaluate(const EvaluationRequest& request, Scorer* scorer, Remarks& remarks,
                    const Progress& progress);

}  // namespace quell::lab
