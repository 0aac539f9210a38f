#include "lab/audio/resample.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace quell::lab {
namespace {

double BesselI0(double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > 1e-12; ++k) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

// The taps from the centre outwards. With their mirror image they add up to `gain`.
std::vector<double> HalfLowPass(double cutoff, double gain) {
  // Kaiser's design formulas.
  constexpr double kRejectionDb = 60;
  constexpr double kBeta = 0.1102 * (kRejectionDb - 8.7);
  const int reach = static_cast<int>(std::ceil((kRejectionDb - 8) / (28.714 * cutoff / 10)));

  std::vector<double> taps(reach + 1);
  for (int n = 0; n <= reach; ++n) {
    const double phase = 2 * std::numbers::pi * cutoff * n;
    const double position = static_cast<double>(n) / reach;
    taps[n] = (n == 0 ? 1 : std::sin(phase) / phase) *
              BesselI0(kBeta * std::sqrt(1 - position * position));
  }
  const double sum = 2 * std::accumulate(taps.begin(), taps.end(), 0.0) - taps[0];
  for (double& tap : taps) tap *= gain / sum;
  return taps;
}

}  // namespace

std::vector<float> Resample(Samples samples, int from_rate, int to_rate) {
  if (from_rate == to_rate) return {samples.begin(), samples.end()};
  const long up = to_rate / std::gcd(from_rate, to_rate);
  const long down = from_rate / std::gcd(from_rate, to_rate);
  const std::vector<double> taps = HalfLowPass(0.5 / std::max(up, down), up);
  const long reach = std::ssize(taps) - 1;
  const long margin = reach / up + 1;

  // Output m weighs input n by tap |m * down - n * up|, which repeats every `up` outputs.
  WeightedSums phases;
  for (long m = 0; m < up; ++m) {
    const long centre = m * down + margin * up;
    const long first = (centre - reach + up - 1) / up;
    std::vector<double> weights;
    for (long n = first; n * up <= centre + reach; ++n) {
      weights.push_back(taps[std::abs(centre - n * up)]);
    }
    phases.Add(static_cast<int>(first), weights);
  }

  const std::size_t periods = (samples.size() + down - 1) / down;
  std::vector<float> padded(periods * down + 2 * margin + kVectorFloats);
  std::copy(samples.begin(), samples.end(), padded.begin() + margin);
  std::vector<float> output(periods * up);
  phases.Apply(padded.data(), output.data(), periods, static_cast<int>(down));
  output.resize((samples.size() * up + down - 1) / down);
  return output;
}

}  // namespace quell::lab
