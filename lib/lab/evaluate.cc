#include "lab/evaluate.h"

#include <algorithm>
#include <deque>

#include "lab/audio/lag.h"
#include "lab/message.h"
#include "lab/plot/panels.h"

namespace quell::lab {
namespace {

// Scores one file under every system.
class FileEvaluator {
 public:
  FileEvaluator(const EvaluationRequest& request, Scorer* scorer, bool plot)
      : request_(request), scorer_(scorer), plot_(plot) {}

  Evaluation::File ScorePair(const FilePair& files) {
    const AlignedPair pair(files.reference, files.other);
    const Recording& clean = pair.reference;
    const Recording& input = pair.other;
    result_.path = files.other;
    result_.notes = pair.notes;
    result_.lag_ms = pair.lag_ms;
    Show("Clean: " + files.reference.filename().string(), clean.channels[0], clean.rate);

    for (const System& system : request_.systems) {
      std::vector<std::vector<float>> enhanced;
      if (system.settings) {
        const Framing framing = ProductFraming(*system.settings, input.rate);
        enhanced = Suppress(input.channels, framing, Tuning(*system.settings, framing));
      }
      const auto& output = system.settings ? enhanced : input.channels;
      std::vector<Scores> channels;
      for (std::size_t c = 0; c < output.size(); ++c) {
        const Samples reference = clean.channels[c % clean.channels.size()];
        if (IsSilent(reference)) continue;
        channels.push_back(Measure({reference, output[c], clean.rate}, request_.metrics, scorer_));
      }
      if (channels.empty()) throw FileError(files.reference, "the reference is silent");
      result_.scores.push_back(Scores::Mean(channels));
      Show(system.name, output[0], input.rate);
    }
    return result_;
  }

  Evaluation::File ScoreMixture(const Mixture& mixture) {
    const MonoSound& clean = mixture.clean;
    result_.path = clean.name;
    result_.noise = mixture.noise_name;
    result_.snr_db = mixture.snr_db;
    Show("Clean: " + result_.path.filename().string(), clean.samples, clean.rate);
    std::deque<std::vector<Tracking::Frame>> traces;
    std::vector<NamedTracking> named_traces;
    for (const System& system : request_.systems) {
      std::vector<float> enhanced;
      double log_err = NAN;
      if (system.settings) {
        const Framing framing = ProductFraming(*system.settings, clean.rate);
        const Tuning tuning(*system.settings, framing);
        if (plot_ || request_.metrics[kLogErr]) {
          Tracking tracking(mixture, framing, tuning);
          enhanced = std::move(tracking.enhanced);
          log_err = tracking.log_err;
          named_traces.push_back({system.name, traces.emplace_back(std::move(tracking.frames))});
        } else {
          enhanced = Suppress(mixture, framing, tuning);
        }
      }
      const Samples output = system.settings ? enhanced : mixture.noisy;
      result_.scores.push_back(
          Measure({clean.samples, output, clean.rate}, request_.metrics, scorer_));
      if (request_.metrics[kLogErr]) result_.scores.back()[kLogErr] = log_err;
      Show(system.name, output, clean.rate);
    }
    if (plot_) std::ranges::move(TrackingPanels(named_traces), std::back_inserter(panels_));
    return result_;
  }

  const std::vector<Panel>& panels() const { return panels_; }

 private:
  // All spectrograms get the colour scale of the first.
  void Show(const std::string& title, Samples samples, int rate) {
    if (!plot_) return;
    Spectrogram picture(rate);
    picture.Add(samples);
    if (panels_.empty()) peak_db_ = picture.PeakDb();
    panels_.push_back(picture.ToPanel(title, peak_db_));
  }

  const EvaluationRequest& request_;
  Scorer* scorer_;
  bool plot_;
  Evaluation::File result_;
  std::vector<Panel> panels_;
  double peak_db_ = 0;
};

void NoteGaps(const Evaluation::File& file, MetricSet metrics, Remarks& remarks) {
  for (const std::string& note : file.notes)
    remarks.notes.push_back(file.path.string() + ": " + note);
  const Scores any = Scores::Mean(file.scores);
  std::string missing;
  for (std::size_t metric = 0; metric < any.size(); ++metric) {
    if (metrics[metric] && std::isnan(any[metric]))
      missing += Format(" %s,", kMetrics[metric].name);
  }
  if (!missing.empty()) {
    remarks.notes.push_back(file.path.string() + ": too little speech for" + missing +
                            " so those means leave it out");
  }
}

}  // namespace

Scores Evaluation::Mean(std::size_t system) const {
  std::vector<Scores> all;
  all.reserve(files.size());
  for (const File& file : files) all.push_back(file.scores[system]);
  return Scores::Mean(all);
}

Evaluation Evaluate(const EvaluationRequest& request, Scorer* scorer, Remarks& remarks,
                    const Progress& progress) {
  const Material& material = request.material;
  std::optional<Mixer> mixer;
  std::vector<FilePair> pairs;
  if (material.paired.empty()) {
    mixer.emplace(material.noise, material.snrs_db, remarks);
    const std::vector<std::filesystem::path> clean = AudioFiles(material.clean, remarks);
    for (const auto& file : clean)
      pairs.insert(pairs.end(), mixer->TurnsPerSentence(clean.size()), {file, {}});
  } else {
    pairs = PairFiles(material.clean, material.paired, remarks);
  }
  std::optional<Figure> figure;
  if (!request.plot.empty()) figure.emplace(request.plot);

  std::vector<Evaluation::File> files(pairs.size());
  std::vector<Panel> panels;
  const auto score = [&](std::size_t index) {
    FileEvaluator evaluator(request, scorer, figure && index == 0);
    const FilePair& pair = pairs[index];
    try {
      files[index] =
          mixer ? evaluator.ScoreMixture(mixer->Mix(MonoSound::Load(pair.reference), index))
                : evaluator.ScorePair(pair);
    } catch (const std::bad_alloc&) {
      throw FileError(
          mixer ? pair.reference : pair.other,
          "out of memory: scoring holds several copies of a file; cut it into shorter ones");
    }
    if (index == 0) panels = evaluator.panels();
  };
  const std::vector<bool> scored = ForEachFile(pairs.size(), remarks, score, progress);
  if (figure && !panels.empty()) figure->Write(panels);

  Evaluation evaluation{KeepWhere(scored, std::move(files))};
  for (const Evaluation::File& file : evaluation.files) NoteGaps(file, request.metrics, remarks);
  return evaluation;
}

}  // namespace quell::lab
