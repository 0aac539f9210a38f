#include "lab/metrics/fidelity.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "lab/erb.h"

namespace quell::lab {
namespace {

// These four were fitted to wide-band PESQ on the tuning set. The floors are relative to the mean
// band power: noise matters once it is fairly loud, and even faint speech is missed.
constexpr float kNoiseFloor = 0.0316F;  // -15 dB
constexpr float kSpeechFloor = 1e-4F;   // -40 dB
constexpr double kEmphasis = 0.5;       // power rises with this power of frequency
constexpr double kWeightOfMissing = 0.2;

constexpr double kLowestHz = 80;
constexpr double kHighestHz = 16000;
constexpr double kMostDb = 60;

int Hop(int rate) { return rate * 16 / 1000; }

// Triangular filters, one ERB apart.
FilterBank AuditoryBank(int rate) {
  const int fft_size = static_cast<int>(std::bit_ceil(2U * Hop(rate)));
  std::vector<double> places(fft_size / 2 + 1);
  for (std::size_t k = 0; k < places.size(); ++k) places[k] = ErbRate(1.0 * k * rate / fft_size);
  const double top = std::min(places.back(), ErbRate(kHighestHz));

  WeightedSums bands;
  for (int band = 0; ErbRate(kLowestHz) + band < top - 0.5; ++band) {
    const double centre = ErbRate(kLowestHz) + band;
    const double emphasis = std::pow(std::pow(10, centre / 21.4) - 1, kEmphasis);
    const auto first = std::ranges::upper_bound(places, centre - 1);
    std::vector<double> weights(first, std::ranges::lower_bound(places, centre + 1));
    for (double& weight : weights) weight = emphasis * (1 - std::abs(weight - centre));
    bands.Add(static_cast<int>(first - places.begin()), weights);
  }
  return {2 * Hop(rate), Hop(rate), fft_size, std::move(bands)};
}

// The sum of the squares of what `a` has more than `b`.
double Excess(const std::vector<float>& a, const std::vector<float>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](float x, float y) {
                                 const float excess = (x - y + std::abs(x - y)) / 2;
                                 return excess * excess;
                               });
}

double Size(const std::vector<float>& levels) {
  return std::inner_product(levels.begin(), levels.end(), levels.begin(), 0.0);
}

}  // namespace

Fidelity::Fidelity(Samples clean, int rate)
    : frames_(std::max<std::size_t>(clean.size() / Hop(rate), 1) - 1),
      bank_(AuditoryBank(rate)),
      clean_(Analyze(clean)),
      clean_above_noise_floor_(Size(clean_.above_noise_floor)),
      clean_above_speech_floor_(Size(clean_.above_speech_floor)) {}

double Fidelity::Score(Samples processed) const {
  if (clean_above_noise_floor_ == 0) return NAN;
  const Levels levels = Analyze(processed);
  const double added = std::sqrt(Excess(levels.above_noise_floor, clean_.above_noise_floor) /
                                 clean_above_noise_floor_);
  const double missing = std::sqrt(Excess(clean_.above_speech_floor, levels.above_speech_floor) /
                                   clean_above_speech_floor_);
  const double ratio = std::max(1 - missing, 0.0) / (added + kWeightOfMissing * missing);
  return std::min(20 * std::log10(1 + ratio), kMostDb);
}

Fidelity::Levels Fidelity::Analyze(Samples samples) const {
  const std::vector<float> powers = bank_.Powers(samples, frames_);
  const double mean = 1e-25 + std::reduce(powers.begin(), powers.end(), 0.0) / powers.size();
  return {LogOfOnePlus(powers, static_cast<float>(1 / (mean * kNoiseFloor))),
          LogOfOnePlus(powers, static_cast<float>(1 / (mean * kSpeechFloor)))};
}

}  // namespace quell::lab
