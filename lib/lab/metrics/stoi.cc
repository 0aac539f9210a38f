// Taal, Hendriks, Heusdens and Jensen 2011, with the framing of their reference code.

#include <algorithm>
#include <array>
#include <cmath>

#include "lab/audio/resample.h"
#include "lab/metrics/filter_bank.h"
#include "lab/metrics/measures.h"

namespace quell::lab {
namespace {

constexpr int kRate = 10000;
constexpr int kLength = 256;
constexpr int kHop = 128;
constexpr int kFftSize = 512;
constexpr int kBands = 15;
constexpr int kRunFrames = 30;
constexpr double kDynamicRange = 1e4;  // 40 dB
constexpr float kClip = 6.6234133F;    // 1 + 10^(15/20): the lowest SDR that counts is -15 dB
constexpr float kTiny = 1e-16F;

// The last frame ends before the last sample.
std::size_t FrameCount(std::size_t samples) {
  return samples > kLength ? (samples - kLength + kHop - 1) / kHop : 0;
}

std::vector<std::size_t> SpeechStarts(Samples clean) {
  Autocorrelator frame(InnerHann(kLength), 0);
  std::vector<double> energies(FrameCount(clean.size()));
  double loudest = 0;
  for (std::size_t i = 0; i < energies.size(); ++i) {
    energies[i] = frame.Lags(&clean[i * kHop])[0];
    loudest = std::max(loudest, energies[i]);
  }
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < energies.size(); ++i) {
    if (energies[i] * kDynamicRange > loudest) starts.push_back(i * kHop);
  }
  return starts;
}

WeightedSums ThirdOctaves() {
  const auto edge = [](int band) {
    return static_cast<int>(std::lround(150 * std::exp2((2 * band - 1) / 6.0) * kFftSize / kRate));
  };
  WeightedSums bands;
  for (int band = 0; band < kBands; ++band) {
    bands.Add(edge(band), std::vector<double>(edge(band + 1) - edge(band), 1));
  }
  return bands;
}

// One value per band, and a spare that fills the last vector.
using Envelope = std::array<float, kBands + 1>;

// The band envelopes after silence removal: only the frames at `starts` are overlap-added.
std::vector<Envelope> Envelopes(Samples samples, const std::vector<std::size_t>& starts,
                                const FilterBank& bank) {
  const std::vector<double> window = InnerHann(kLength);
  std::vector<float> joined((starts.size() + 1) * kHop);
  for (std::size_t frame = 0; frame < starts.size(); ++frame) {
    for (int i = 0; i < kLength; ++i) {
      joined[frame * kHop + i] += static_cast<float>(window[i]) * samples[starts[frame] + i];
    }
  }
  std::vector<Envelope> envelopes(FrameCount(joined.size()));
  const std::vector<float> powers = bank.Powers(joined, envelopes.size());
  for (std::size_t i = 0; i < powers.size(); ++i) {
    envelopes[i / kBands][i % kBands] = std::sqrt(powers[i]);
  }
  return envelopes;
}

// The sum of `term(frame, band)` over a run. The bands run side by side, so that this vectorises.
template <typename Term>
Envelope SumOverRun(const Term& term) {
  Envelope sum{};
  for (int t = 0; t < kRunFrames; ++t) {
#pragma GCC unroll 1
    for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += term(t, j);
  }
  return sum;
}

// The correlation of the clean envelope with the scaled and clipped one, averaged over the bands.
double Correlation(const Envelope* x, const Envelope* y) {
  const Envelope x_energy = SumOverRun([&](int t, int j) { return x[t][j] * x[t][j]; });
  const Envelope y_energy = SumOverRun([&](int t, int j) { return y[t][j] * y[t][j]; });
  Envelope scale{};
  for (int j = 0; j < kBands; ++j) {
    scale[j] = std::sqrt(x_energy[j]) / (std::sqrt(y_energy[j]) + kTiny);
  }
  const auto clipped = [&](int t, int j) { return std::min(scale[j] * y[t][j], kClip * x[t][j]); };
  const Envelope x_mean = SumOverRun([&](int t, int j) { return x[t][j] * (1.0F / kRunFrames); });
  const Envelope y_mean =
      SumOverRun([&](int t, int j) { return clipped(t, j) * (1.0F / kRunFrames); });
  const auto dx = [&](int t, int j) { return x[t][j] - x_mean[j]; };
  const auto dy = [&](int t, int j) { return clipped(t, j) - y_mean[j]; };
  const Envelope xx = SumOverRun([&](int t, int j) { return dx(t, j) * dx(t, j); });
  const Envelope yy = SumOverRun([&](int t, int j) { return dy(t, j) * dy(t, j); });
  const Envelope xy = SumOverRun([&](int t, int j) { return dx(t, j) * dy(t, j); });

  double sum = 0;
  for (int j = 0; j < kBands; ++j) {
    sum += xy[j] / ((std::sqrt(xx[j]) + kTiny) * (std::sqrt(yy[j]) + kTiny));
  }
  return sum / kBands;
}

}  // namespace

double Stoi(const SignalPair& pair) {
  const std::vector<float> clean = Resample(pair.clean, pair.rate, kRate);
  const std::vector<std::size_t> starts = SpeechStarts(clean);
  const FilterBank bank(kLength, kHop, kFftSize, ThirdOctaves());
  const std::vector<Envelope> x = Envelopes(clean, starts, bank);
  const std::vector<Envelope> y =
      Envelopes(Resample(pair.processed, pair.rate, kRate), starts, bank);
  if (x.size() < kRunFrames) return NAN;

  const std::size_t runs = x.size() - kRunFrames + 1;
  double sum = 0;
  for (std::size_t run = 0; run < runs; ++run) sum += Correlation(&x[run], &y[run]);
  return sum / runs;
}

}  // namespace quell::lab
