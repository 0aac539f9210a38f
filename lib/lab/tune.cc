#include "lab/tune.h"

#include <algorithm>
#include <random>

#include "lab/audio/lag.h"
#include "lab/message.h"
#include "lab/plot/figure.h"
#include "lab/search/objective.h"

namespace quell::lab {
namespace {

constexpr double kShortestSeconds = 1;
constexpr double kSentenceSeconds = 6;
constexpr double kLongestUncutSeconds = 15;

struct Sentence {
  MonoSound clean;
  std::vector<float> recorded;  // empty where noise is yet to be added
};

std::vector<Sentence> SentencesOf(const FilePair& files, bool only_file, Remarks& remarks) {
  MonoSound speech;
  std::vector<float> recorded;
  if (files.other.empty()) {
    speech = MonoSound::Load(files.reference);
  } else {
    const AlignedPair pair(files.reference, files.other);
    for (const std::string& note : pair.notes)
      remarks.notes.push_back(files.other.string() + ": " + note);
    speech = {files.reference, pair.reference.rate, pair.reference.Downmix()};
    recorded = pair.other.Downmix();
  }
  const double seconds = speech.seconds();
  std::size_t parts = seconds > kLongestUncutSeconds ? std::lround(seconds / kSentenceSeconds) : 1;
  if (only_file) parts = std::max<std::size_t>(parts, seconds >= 6 * kShortestSeconds ? 3 : 2);

  std::vector<Sentence> sentences;
  for (MonoSound& piece : CutAtPauses(speech, parts)) {
    if (piece.seconds() < kShortestSeconds) continue;
    const Samples partner =
        recorded.empty() ? Samples() : Samples(recorded).subspan(piece.start, piece.samples.size());
    sentences.push_back({std::move(piece), {partner.begin(), partner.end()}});
  }
  if (sentences.empty())
    remarks.notes.push_back(files.reference.string() + ": skipped, as too short or silent");
  return sentences;
}

struct Sentences {
  std::vector<Mixture> searched;
  std::vector<Mixture> held_out;
};

// Every third sentence, from the second on, is held out.
Sentences LoadSentences(const Material& material, double seconds, Remarks& remarks) {
  std::optional<Mixer> mixer;
  std::vector<FilePair> files;
  if (material.paired.empty()) {
    mixer.emplace(material.noise, material.snrs_db, remarks);
    for (const auto& file : AudioFiles(material.clean, remarks)) files.push_back({file, {}});
  } else {
    files = PairFiles(material.clean, material.paired, remarks);
  }
  // Names tend to start with the speaker. Shuffled, the first files cover all speakers.
  std::shuffle(files.begin(), files.end(), std::mt19937(1));

  std::vector<Sentence> searched;
  std::vector<Sentence> held_out;
  double taken = 0;
  const auto enough = [&] { return taken >= seconds && !held_out.empty(); };
  for (auto file = files.begin(); file != files.end() && !enough(); ++file) {
    try {
      std::vector<Sentence> sentences = SentencesOf(*file, files.size() == 1, remarks);
      for (auto one = sentences.begin(); one != sentences.end() && !enough(); ++one) {
        const bool hold = (searched.size() + held_out.size()) % 3 == 1;
        if (!hold) taken += one->clean.seconds();
        (hold ? held_out : searched).push_back(std::move(*one));
      }
    } catch (const FileError& error) {
      remarks.errors.emplace_back(error.what());
    }
  }
  if (held_out.empty()) {
    throw FileError(material.clean,
                    "too little speech: tuning needs two sentences of a second or more");
  }
  if (enough()) {
    remarks.notes.push_back(Format("the search took %.0f s of speech; --seconds sets that", taken));
  }
  if (mixer && mixer->TurnsPerSentence(searched.size()) > 1) {
    remarks.notes.emplace_back(
        "the search has fewer sentences than noises or SNRs, so it leaves some of those out");
  }

  Sentences mixed;
  std::size_t turn = 0;
  const auto mix = [&](Sentence& one) {
    return mixer ? mixer->Mix(std::move(one.clean), turn++)
                 : Mixture(std::move(one.clean), one.recorded);
  };
  for (Sentence& one : searched) mixed.searched.push_back(mix(one));
  for (Sentence& one : held_out) mixed.held_out.push_back(mix(one));
  return mixed;
}

// Jeon et al.'s Fig. 2: the score over two parameters, with the others at their best.
Panel MapPanel(const Landscape& landscape, const TuneRequest& request) {
  const bool all_known = request.method.search == SearchGrid && request.axes.size() == 2;
  const double stride = all_known ? 1 : 2;
  std::vector<double> steps;
  for (int i = 0; i * stride <= Axis::kLast; ++i) steps.push_back(i * stride);
  const Position best = landscape.PositionOf(landscape.best());
  // On a copy, so that the map's evaluations neither use the budget nor change the best.
  std::vector<double> scores = landscape.WithoutBudget().Scores(Combinations(steps, 2));

  const auto value = [&](std::size_t axis, double position) {
    return std::lerp(request.axes[axis].low, request.axes[axis].high, position / Axis::kLast);
  };
  const auto scale = [&](std::size_t axis) -> Scale {
    return {Describe(request.axes[axis].setting).name, value(axis, -stride / 2),
            value(axis, Axis::kLast + 0.5)};
  };
  const auto marks = [&](Series series, std::span<const Position> positions) {
    for (const Position& at : positions)
      series.points.push_back({value(0, at[0]), value(1, at[1])});
    return series;
  };
  const std::vector<float> cells(scores.begin(), scores.end());
  std::ranges::sort(scores);
  const double low = scores[scores.size() / 10];  // or outliers would take most of the colour scale
  const Scale colours = {kMetrics[request.objective].name, low, scores.back() + 1e-9};
  const HeatMap map = {colours, static_cast<int>(steps.size()), cells};
  using enum Series::Style;
  return {Format("The %s search", request.method.name),
          scale(0),
          scale(1),
          {marks({"start points", kDots, 0x8090a0}, landscape.starts),
           marks({"moves", kCrosses, 0x00a0e0}, landscape.moves),
           marks({"best", kDiamonds, 0x008030}, {&best, 1})},
          map,
          600};
}

}  // namespace

Tuned Tune(const TuneRequest& request, Scorer* scorer, Remarks& remarks, const Progress& progress) {
  request.method.CheckSize(request.axes.size(), request.budget);
  std::optional<Figure> figure;
  if (!request.plot.empty()) {
    if (request.axes.size() < 2) throw std::invalid_argument("--plot needs two parameters");
    figure.emplace(request.plot);
  }
  Sentences sentences = LoadSentences(request.material, request.seconds, remarks);
  const Objective searched(std::move(sentences.searched), request.objective, scorer);
  const Objective held_out(std::move(sentences.held_out), request.objective, scorer);

  Landscape landscape(request.start, request.axes, searched.Stoppable(), request.budget, progress);
  bool interrupted = false;
  try {
    request.method.Run(landscape);
    if (figure) {
      const Panel map = MapPanel(landscape, request);
      // A plot that cannot be written does not cost the preset.
      ForEachFile(1, remarks, [&](std::size_t) { figure->Write({map}); });
    }
  } catch (const Interrupted&) {
    interrupted = true;
  }

  const Settings untouched = Settings(request.start).Set(Setting::kBypass, true);
  const Settings& best = landscape.best();
  return {best,
          landscape.evaluations(),
          interrupted,
          {searched.sentences(), searched.seconds(), searched.Score(untouched),
           landscape.start_score(), landscape.best_score()},
          {held_out.sentences(), held_out.seconds(), held_out.Score(untouched),
           held_out.Score(request.start), held_out.Score(best)}};
}

}  // namespace quell::lab
