#pragma once

#include <cmath>
#include <optional>

#include "lab/audio/folder.h"
#include "lab/metrics/scores.h"
#include "quell/settings.h"

namespace quell::lab {

// Clean speech, and either noise to add to it or recordings that go with it: files or folders.
struct Material {
  std::filesystem::path clean;
  std::filesystem::path noise;
  std::vector<double> snrs_db;
  std::filesystem::path paired;
};

struct System {
  std::string name;
  std::optional<Settings> settings;  // none for the audio as it is
};

struct EvaluationRequest {
  Material material;
  std::filesystem::path plot;  // of the first file, if not empty
  std::vector<System> systems;
  MetricSet metrics;
};

struct Evaluation {
  struct File {
    std::filesystem::path path;
    std::vector<Scores> scores;  // by system
    std::vector<std::string> notes;
    double lag_ms = NAN;          // of a paired file: positive if it is late
    std::filesystem::path noise;  // of a mixture
    double snr_db = NAN;
  };

  Scores Mean(std::size_t system) const;

  std::vector<File> files;  // those that could be scored; a clean file once for each mixture
};

// Channels are scored one by one, and averaged.
Evaluation Evaluate(const EvaluationRequest& request, Scorer* scorer, Remarks& remarks,
                    const Progress& progress);

}  // namespace quell::lab
