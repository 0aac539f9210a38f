#include "lab/papers/li.h"

#include <algorithm>
#include <random>

#include "lab/metrics/measures.h"
#include "lab/papers/material.h"
#include "lab/plot/panels.h"
#include "settings/preset_file.h"

namespace quell::lab {
namespace {

constexpr double kSpeechSeconds = 300;
constexpr double kCycleSeconds = 44;
constexpr std::size_t kSnrCount = std::size(kPaperSnrsDb);
constexpr std::size_t kImcra = 0;
constexpr std::size_t kRegional = 2;
constexpr std::size_t kPlottedCell = kSnrCount + 2;  // non-stationary white noise at 10 dB

// Table 1, from 0 to 15 dB for each noise: LogErr, then segmental SNR.
constexpr LiExperiment::ByEstimator kTable1[][2] = {
    {{0.88, 1.00, 0.67}, {9.82, 9.25, 9.27}},    {{0.94, 1.05, 0.80}, {12.46, 11.85, 11.63}},
    {{1.03, 1.12, 0.97}, {15.16, 14.54, 14.48}}, {{1.16, 1.21, 1.18}, {18.03, 17.41, 17.00}},
    {{2.43, 1.85, 1.02}, {2.73, 4.66, 8.09}},    {{2.52, 2.02, 1.31}, {7.86, 8.70, 10.43}},
    {{2.65, 2.23, 1.74}, {12.31, 12.33, 12.91}}, {{2.86, 2.46, 2.33}, {16.14, 15.77, 15.66}},
    {{3.83, 2.93, 2.67}, {3.76, 5.56, 5.70}},    {{3.69, 2.93, 2.82}, {8.32, 9.28, 9.16}},
    {{3.56, 2.95, 3.01}, {12.43, 12.75, 12.45}}, {{3.48, 2.99, 3.29}, {16.19, 16.13, 15.71}},
    {{3.53, 2.88, 2.84}, {-4.82, 3.21, 3.62}},   {{3.38, 2.85, 3.06}, {0.60, 7.76, 7.82}},
    {{3.33, 2.85, 3.34}, {5.85, 11.73, 11.66}},  {{3.53, 2.95, 3.79}, {10.89, 15.55, 15.32}},
};

// In the order of `Tuning::regional_features`, after the full set.
constexpr std::pair<const char*, double> kAblations[] = {{"nothing", 2.171},
                                                         {"normalised variance", 2.191},
                                                         {"differential variance", 2.190},
                                                         {"average variance", 2.203},
                                                         {"median crossing rate", 2.185}};
using ByAblation = std::array<double, std::size(kAblations)>;

Framing PaperFraming() { return Framing::Symmetric(kPaperRate, Window::kHamming, 512, 256); }

// A tracker with its own paper's constants, as time constants.
Tuning TrackerTuning(std::size_t estimator) {
  const PresetFile presets = PresetFile::BuiltIn();
  Settings settings = presets.Read(estimator == kImcra ? "imcra-2003" : "li-2016");
  settings.Parse("estimator", LiExperiment::kEstimators[estimator]);  // mmse smooths at 0.8 too
  return {settings.Set(Setting::kGainRule, GainRule::kStsa), PaperFraming()};
}

// The paper's gain: MMSE-STSA with a decision-directed SNR at 0.98. IMCRA takes its own alpha from
// the same setting, so tracking is never measured with this.
Tuning GainTuning(std::size_t estimator) {
  Tuning tuning = TrackerTuning(estimator);
  tuning.snr_smoothing = 0.98F;
  return tuning;
}

// Fig. 2: 20 dB up and down at 10 dB/s, then at 2 dB/s, with 5 s between the ramps.
double SwellDb(double seconds) {
  const double time = std::fmod(seconds, kCycleSeconds);
  const auto ramp = [time](double from, double to) {
    return 20 * std::clamp((time - from) / (to - from), 0.0, 1.0);
  };
  return ramp(5, 7) - ramp(12, 14) + ramp(19, 29) - ramp(34, 44);
}

struct Noise {
  std::string label;
  MonoSound sound;
  std::vector<float> variance = {};  // where it is known
};

Noise WhiteNoise(const char* label, std::size_t length, bool swelling) {
  Noise noise = {
      label, {label, kPaperRate, std::vector<float>(length)}, std::vector<float>(length)};
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  for (std::size_t i = 0; i < length; ++i) {
    noise.variance[i] = swelling ? std::pow(10, SwellDb(1.0 * i / kPaperRate) / 10) : 1;
    noise.sound.samples[i] = std::sqrt(noise.variance[i]) * normal(random);
  }
  return noise;
}

MonoSound JoinedSpeech(const std::filesystem::path& folder, Remarks& remarks) {
  MonoSound joined = {folder, kPaperRate, {}};
  for (const MonoSound& file : LoadSpeech(folder, kSpeechSeconds, remarks)) {
    joined.samples.insert(joined.samples.end(), file.samples.begin(), file.samples.end());
  }
  joined.samples.resize(std::min<std::size_t>(joined.samples.size(), kSpeechSeconds * kPaperRate));
  return joined;
}

// One cycle of the noise: the second, which is free of start-up. The proposed method comes first.
std::vector<Panel> Figure2(std::span<const std::vector<Tracking::Frame>> traces) {
  const auto cycle = static_cast<std::size_t>(kCycleSeconds / PaperFraming().hop_seconds());
  std::vector<NamedTracking> named;
  for (std::size_t e = traces.size(); e-- > 0;) {
    const std::size_t first = traces[e].size() >= 2 * cycle ? cycle : 0;
    const std::size_t count = std::min(cycle, traces[e].size());
    named.push_back({LiExperiment::kEstimators[e], {traces[e].data() + first, count}});
  }
  return TrackingPanels(named);
}

}  // namespace

LiExperiment ReproduceLi(const std::filesystem::path& speech, const std::filesystem::path& noise,
                         const std::filesystem::path& plot, Remarks& remarks,
                         const Progress& progress) {
  std::optional<Figure> figure;
  if (!plot.empty()) figure.emplace(plot);
  const MonoSound clean = JoinedSpeech(speech, remarks);
  const Noise noises[] = {WhiteNoise("white", clean.samples.size(), false),
                          WhiteNoise("non-stationary white", clean.samples.size(), true),
                          {"factory", LoadNoise(noise, "factory")},
                          {"babble", LoadNoise(noise, "babble")}};

  std::vector<LiExperiment::Cell> cells(std::size(kTable1));
  std::vector<ByAblation> ablated(cells.size());
  std::array<std::vector<Tracking::Frame>, LiExperiment::kEstimators.size()> traces;
  const auto run_cell = [&](std::size_t index) {
    const Noise& source = noises[index / kSnrCount];
    LiExperiment::Cell& cell = cells[index];
    cell.noise = source.label;
    cell.snr_db = kPaperSnrsDb[index % kSnrCount];
    cell.paper_log_err = kTable1[index][0];
    cell.paper_seg_snr = kTable1[index][1];
    const Mixture mixture(clean, source.sound, 0, cell.snr_db);
    for (std::size_t e = 0; e < traces.size(); ++e) {
      ThrowIfStopped();
      Tracking tracking(mixture, PaperFraming(), TrackerTuning(e), source.variance);
      const std::vector<float> enhanced = Suppress(mixture, PaperFraming(), GainTuning(e));
      const SegmentalSnr snr({clean.samples, enhanced, kPaperRate});
      cell.log_err[e] = tracking.log_err;
      cell.true_log_err[e] = tracking.true_log_err;
      cell.seg_snr[e] = snr.all_frames;
      cell.speech_seg_snr[e] = snr.speech_frames;
      if (index == kPlottedCell) traces[e] = std::move(tracking.frames);
    }
    ablated[index][0] = cell.log_err[kRegional];
    for (std::size_t a = 1; a < std::size(kAblations); ++a) {
      Tuning tuning = TrackerTuning(kRegional);
      tuning.regional_features[a - 1] = false;
      ablated[index][a] = Tracking(mixture, PaperFraming(), tuning).log_err;
    }
  };
  ParallelFor(cells.size(), run_cell, progress);
  if (figure) figure->Write(Figure2(traces));

  LiExperiment experiment = {clean.seconds(), cells, {}};
  for (std::size_t a = 0; a < std::size(kAblations); ++a) {
    double mean = 0;
    for (const ByAblation& cell : ablated) mean += cell[a] / ablated.size();
    experiment.ablations.push_back({kAblations[a].first, mean, kAblations[a].second});
  }
  return experiment;
}

}  // namespace quell::lab
