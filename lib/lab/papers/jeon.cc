#include "lab/papers/jeon.h"

#include "lab/message.h"
#include "lab/search/objective.h"
#include "lab/search/parameters.h"
#include "settings/preset_file.h"

namespace quell::lab {
namespace {

// Twenty sentences of TIMIT's usual length; every fifth is searched on.
constexpr std::size_t kSentences = 20;
constexpr std::size_t kSearchedOneIn = 5;
constexpr double kSentenceSeconds = 3;
// Like TIMIT's, each opens with a pause: IMCRA takes its first frame for noise, and a sentence that
// starts at once would mostly measure how fast it recovers.
constexpr double kPauseSeconds = 0.5;

struct Printed {
  const char* noise;
  const char* preset;  // holds its row of Table 1
  std::size_t evaluations;
  JeonExperiment::Quality quality;
};

constexpr Printed kPrinted[] = {
    {"babble", "jeon-babble", 1274, {{1.307, 1.550, 1.910, 2.408}, {1.328, 1.672, 2.139, 2.724}}},
    {"destroyer",
     "jeon-engine",
     1350,
     {{1.662, 2.108, 2.881, 3.480}, {1.669, 2.134, 2.915, 3.507}}},
    {"volvo", "jeon-car", 1298, {{1.707, 2.200, 2.966, 3.517}, {1.735, 2.254, 3.004, 3.555}}},
    {"white", "jeon-white", 1328, {{1.638, 1.844, 2.237, 2.699}, {1.652, 1.858, 2.248, 2.712}}},
};

std::vector<MonoSound> Sentences(const std::filesystem::path& folder, Remarks& remarks) {
  std::vector<MonoSound> sentences;
  for (const MonoSound& file : LoadSpeech(folder, 3 * kSentences * kSentenceSeconds, remarks)) {
    const long parts =
        std::lround(file.samples.size() / ((kSentenceSeconds - kPauseSeconds) * kPaperRate));
    for (MonoSound& one : CutAtPauses(file, parts)) {
      one.samples.insert(one.samples.begin(), std::lround(kPauseSeconds * kPaperRate), 0.0F);
      sentences.push_back(std::move(one));
    }
  }
  if (sentences.size() < 2) throw FileError(folder, "too little speech: 60 s are called for");
  sentences.resize(std::min(sentences.size(), kSentences));
  return sentences;
}

// The sentences take consecutive stretches of the noise.
std::vector<Mixture> Mix(const std::vector<MonoSound>& sentences, bool searched,
                         const MonoSound& noise, std::span<const double> snrs_db) {
  std::vector<Mixture> mixtures;
  std::size_t offset = 0;
  for (std::size_t i = 0; i < sentences.size(); ++i) {
    if ((i % kSearchedOneIn == 0) == searched) {
      const double snr_db = snrs_db[mixtures.size() % snrs_db.size()];
      mixtures.emplace_back(sentences[i], noise, offset % noise.samples.size(), snr_db);
    }
    offset += sentences[i].samples.size();
  }
  return mixtures;
}

}  // namespace

JeonExperiment::BySnr JeonExperiment::MeanGain(Quality Row::*which) const {
  BySnr gains{};
  for (const Row& row : rows) {
    const auto& [conventional, tuned] = row.*which;
    for (std::size_t s = 0; s < gains.size(); ++s) {
      gains[s] += 100 * (tuned[s] - conventional[s]) / std::abs(conventional[s]) / rows.size();
    }
  }
  return gains;
}

JeonExperiment ReproduceJeon(const std::filesystem::path& speech,
                             const std::filesystem::path& noise, const std::vector<double>& snrs_db,
                             const SearchMethod& method, Metric objective, Scorer* scorer,
                             Remarks& remarks, const Progress& progress) {
  method.CheckSize(JeonAxes().size(), method.default_budget);
  // The paper gives neither its framing nor its conventional constants: these are Cohen's.
  const Framing framing = Framing::Symmetric(kPaperRate, Window::kHamming, 512, 128);
  const PresetFile presets = PresetFile::BuiltIn();
  const Settings conventional = presets.Read("imcra-2003");
  const std::vector<MonoSound> sentences = Sentences(speech, remarks);
  std::vector<MonoSound> noises;
  for (const Printed& printed : kPrinted) noises.push_back(LoadNoise(noise, printed.noise));

  JeonExperiment experiment = {method.name, objective, snrs_db, 0, {}};
  for (std::size_t n = 0; n < noises.size(); ++n) {
    const Objective searched(Mix(sentences, true, noises[n], snrs_db), objective, scorer, framing);
    const auto show = [&](std::size_t done, std::size_t total) {
      progress(n * total + std::min(done, total), noises.size() * total);
    };
    Landscape landscape(conventional, JeonAxes(), searched.Stoppable(), method.default_budget,
                        show);
    method.Run(landscape);

    JeonExperiment::Quality quality{};
    for (std::size_t s = 0; s < std::size(kPaperSnrsDb); ++s) {
      const Objective unseen(Mix(sentences, false, noises[n], {&kPaperSnrsDb[s], 1}), objective,
                             scorer, framing);
      quality.conventional[s] = unseen.Score(conventional);
      quality.tuned[s] = unseen.Score(landscape.best());
    }
    experiment.search_seconds = searched.seconds();
    experiment.rows.push_back({std::filesystem::path(noises[n].name).stem(),
                               landscape.evaluations(), landscape.best_score(), landscape.best(),
                               quality, kPrinted[n].evaluations, presets.Read(kPrinted[n].preset),
                               kPrinted[n].quality});
  }
  return experiment;
}

}  // namespace quell::lab
