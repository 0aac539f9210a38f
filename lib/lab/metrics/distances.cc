#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "lab/metrics/filter_bank.h"
#include "lab/metrics/measures.h"

namespace quell::lab {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

struct Frames {
  explicit Frames(const SignalPair& pair)
      : length(static_cast<int>(std::lround(0.03 * pair.rate))),
        hop(length / 4),
        count(std::max<long>(std::ssize(pair.clean) - length, 0) / hop) {}

  int length;
  int hop;
  std::size_t count;
};

double Mean(std::span<const double> values) {
  return values.empty() ? NAN : std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

// The mean of the smallest 95 %, each at most `cap`.
double TrimmedMean(std::vector<double> values, double cap = INFINITY) {
  const auto kept = values.begin() + std::lround(0.95 * values.size());
  std::nth_element(values.begin(), kept, values.end());
  for (double& value : values) value = std::min(value, cap);
  return Mean({values.begin(), kept});
}

constexpr int kMaxOrder = 16;
using Predictor = std::array<double, kMaxOrder + 1>;

// Levinson and Durbin's recursion for the prediction-error filter (1, a1, ..., ap).
Predictor Predict(std::span<const double> lags) {
  Predictor filter{1};
  double error = lags[0];
  // Stops once the residual is rounding error, as in digital silence: a higher order is unstable.
  for (std::size_t order = 1; order < lags.size() && error > 1e-12 * lags[0]; ++order) {
    double sum = 0;
    for (std::size_t i = 0; i < order; ++i) sum += filter[i] * lags[order - i];
    const double reflection = -sum / error;
    const Predictor previous = filter;
    for (std::size_t i = 1; i <= order; ++i) filter[i] += reflection * previous[order - i];
    error *= 1 - reflection * reflection;
  }
  return filter;
}

// a' R a: the energy of the prediction residual, for a signal with this autocorrelation.
double Residual(const Predictor& filter, std::span<const double> lags) {
  Predictor self{};
  for (std::size_t i = 0; i < lags.size(); ++i) {
    for (std::size_t lag = 0; i + lag < lags.size(); ++lag)
      self[lag] += filter[i] * filter[i + lag];
  }
  const double sum = 2 * std::inner_product(lags.begin(), lags.end(), self.begin(), 0.0);
  return std::max(sum - lags[0] * self[0], kEpsilon * lags[0]);
}

double Gain(const Predictor& filter, std::span<const double> lags) {
  return std::max(std::inner_product(lags.begin(), lags.end(), filter.begin(), 0.0), kEpsilon);
}

constexpr int kBands = 25;
constexpr std::array<double, kBands> kBandWidthsHz = {
    70,      70,      70,      70,      70,      70,      70,      77.3724, 86.0056,
    95.3398, 105.411, 116.256, 127.914, 140.423, 153.823, 168.154, 183.457, 199.776,
    217.153, 235.631, 255.255, 276.072, 298.126, 321.465, 346.136};

// Gaussian filters from 50 Hz up, each centred one width above the last.
WeightedSums CriticalBands(int rate, int fft_size) {
  const double bins_per_hz = static_cast<double>(fft_size) / rate;
  WeightedSums bands;
  double centre_hz = 50;
  for (const double width_hz : kBandWidthsHz) {
    std::vector<double> weights;
    int end = 0;
    for (int bin = 0; bin < fft_size / 2; ++bin) {
      const double offset = (bin - std::floor(centre_hz * bins_per_hz)) / (width_hz * bins_per_hz);
      if (std::abs(offset) > 1) continue;
      const double weight = kBandWidthsHz[0] / width_hz * std::exp(-11 * offset * offset);
      if (weight <= std::exp(-30 / 4.606)) continue;
      weights.push_back(weight);
      end = bin + 1;
    }
    bands.Add(end - static_cast<int>(weights.size()), weights);
    centre_hz += width_hz;
  }
  return bands;
}

struct Slopes {
  explicit Slopes(const float* powers) {
    std::array<float, kBands> level{};
    for (int i = 0; i < kBands; ++i) {
      level[i] = 4.3429448F * std::log(std::max(powers[i], 1e-10F));  // dB
    }
    for (int i = 0; i + 1 < kBands; ++i) slope[i] = level[i + 1] - level[i];
    // The nearest spectral peak in the direction of the slope. Towards higher bands the reference
    // code stops one short of it, and published scores include that.
    std::array<float, kBands> peak = level;
    for (int i = 1; i + 1 < kBands; ++i) {
      if (slope[i] <= 0 && slope[i - 1] <= 0) peak[i] = peak[i - 1];
    }
    for (int i = kBands - 3; i >= 0; --i) {
      if (slope[i] > 0 && slope[i + 1] > 0) peak[i] = peak[i + 1];
    }
    const float highest = *std::max_element(level.begin(), level.end());
    for (int i = 0; i + 1 < kBands; ++i) {
      weight[i] = 20 / ((20 + highest - level[i]) * (1 + peak[i] - level[i]));
    }
  }

  std::array<float, kBands - 1> slope{};
  std::array<float, kBands - 1> weight{};
};

double Rating(double value) { return std::clamp(value, 1.0, 5.0); }

}  // namespace

double SiSdr(const SignalPair& pair) {
  constexpr double kLimit = 1e10;
  const auto mean = [](Samples x) { return std::accumulate(x.begin(), x.end(), 0.0) / x.size(); };
  const double clean_mean = mean(pair.clean);
  const double processed_mean = mean(pair.processed);
  double clean = 0;
  double processed = 0;
  double shared = 0;
  for (std::size_t i = 0; i < pair.clean.size(); ++i) {
    const double s = pair.clean[i] - clean_mean;
    const double y = pair.processed[i] - processed_mean;
    clean += s * s;
    processed += y * y;
    shared += s * y;
  }
  const double target = shared * shared / clean;
  const double ratio = target == 0 ? 0 : target / std::max(processed - target, target / kLimit);
  return 10 * std::log10(std::max(ratio, 1 / kLimit));
}

SegmentalSnr::SegmentalSnr(const SignalPair& pair) {
  const Frames frames(pair);
  std::vector<float> error(pair.clean.size());
  for (std::size_t i = 0; i < error.size(); ++i) error[i] = pair.clean[i] - pair.processed[i];

  Autocorrelator energy(InnerHann(frames.length), 0);
  std::vector<double> speech(frames.count);
  std::vector<double> ratios(frames.count);
  double loudest = 0;
  for (std::size_t i = 0; i < frames.count; ++i) {
    speech[i] = energy.Lags(&pair.clean[i * frames.hop])[0];
    const double ratio = speech[i] / (energy.Lags(&error[i * frames.hop])[0] + kEpsilon);
    ratios[i] = std::clamp(10 * std::log10(ratio + kEpsilon), -10.0, 35.0);
    loudest = std::max(loudest, speech[i]);
  }
  std::vector<double> speech_ratios;
  for (std::size_t i = 0; i < frames.count; ++i) {
    if (speech[i] > 1e-4 * loudest) speech_ratios.push_back(ratios[i]);
  }
  all_frames = Mean(ratios);
  speech_frames = Mean(speech_ratios);
}

LpcDistances::LpcDistances(const SignalPair& pair) {
  const Frames frames(pair);
  Autocorrelator clean(InnerHann(frames.length), pair.rate < 10000 ? 10 : kMaxOrder);
  Autocorrelator processed = clean;
  std::vector<double> log_ratios(frames.count);
  std::vector<double> divergences(frames.count);
  for (std::size_t i = 0; i < frames.count; ++i) {
    const auto clean_lags = clean.Lags(&pair.clean[i * frames.hop], kEpsilon);
    const auto processed_lags = processed.Lags(&pair.processed[i * frames.hop], kEpsilon);
    const Predictor clean_filter = Predict(clean_lags);
    const Predictor processed_filter = Predict(processed_lags);
    const double ratio =
        Residual(processed_filter, clean_lags) / Residual(clean_filter, clean_lags);
    const double gains = Gain(clean_filter, clean_lags) / Gain(processed_filter, processed_lags);
    log_ratios[i] = std::log(ratio);
    divergences[i] = gains * ratio - std::log(gains) - 1;
  }
  llr = TrimmedMean(log_ratios, 2);
  uncapped_llr = TrimmedMean(log_ratios);
  itakura_saito = TrimmedMean(divergences, 100);
}

double Wss(const SignalPair& pair) {
  const Frames frames(pair);
  const int fft_size = static_cast<int>(std::bit_ceil(2U * frames.length));
  const FilterBank bank(frames.length, frames.hop, fft_size, CriticalBands(pair.rate, fft_size));
  const std::vector<float> clean_powers = bank.Powers(pair.clean, frames.count);
  const std::vector<float> processed_powers = bank.Powers(pair.processed, frames.count);

  std::vector<double> distances(frames.count);
  for (std::size_t frame = 0; frame < frames.count; ++frame) {
    const Slopes clean(&clean_powers[frame * kBands]);
    const Slopes processed(&processed_powers[frame * kBands]);
    double total_weight = 0;
    for (int i = 0; i + 1 < kBands; ++i) {
      const double weight = clean.weight[i] + processed.weight[i];
      const double difference = clean.slope[i] - processed.slope[i];
      distances[frame] += weight * difference * difference;
      total_weight += weight;
    }
    distances[frame] /= total_weight;
  }
  return TrimmedMean(distances);
}

double Composites::signal() const {
  return Rating(3.093 - 1.029 * uncapped_llr + 0.603 * pesq - 0.009 * wss);
}
double Composites::background() const {
  return Rating(1.634 + 0.478 * pesq - 0.007 * wss + 0.063 * segmental_snr);
}
double Composites::overall() const {
  return Rating(1.594 + 0.805 * pesq - 0.512 * uncapped_llr - 0.007 * wss);
}
double Composites::jeon() const {
  return 0.279 - 0.011 * itakura_saito + 1.137 * pesq + 0.041 * uncapped_llr - 0.008 * wss;
}

}  // namespace quell::lab
