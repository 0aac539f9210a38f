#include "spectral/framing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace quell {
namespace {

using std::numbers::pi;

constexpr std::array kLatenciesMs = {8, 16, 20, 32};
// Shorter latencies keep this much analysis window, and with it the frequency resolution.
constexpr int kShortestAnalysisMs = 20;

double Shape(const Framing& framing, int n) {
  if (framing.window == Window::kHamming) {
    return 0.54 - 0.46 * std::cos(2 * pi * n / (framing.length - 1));
  }
  // A quarter sine up, then one down over half of the synthesised part.
  const double fall = framing.synthesis_length / 2.0;
  const double rise = framing.length - fall;
  const double time = n + 0.5;
  const double root = std::sin(pi / 2 * std::min(time / rise, (framing.length - time) / fall));
  return framing.window == Window::kHann ? root * root : root;
}

}  // namespace

double Framing::RoundLatencyMs(double latency_ms) {
  int rounded = kLatenciesMs.front();
  for (const int candidate : kLatenciesMs) {
    if (candidate <= latency_ms) rounded = candidate;
  }
  return rounded;
}

Framing Framing::ForLatency(int rate, double latency_ms) {
  const int hop = rate * static_cast<int>(RoundLatencyMs(latency_ms)) / 2000;
  const int length = std::max(2 * hop, (rate * kShortestAnalysisMs + 999) / 1000);
  return {rate, Window::kRootHann, length, hop, 2 * hop};
}

int Framing::fft_size() const {
  // Powers of two times 4, 5 or 6: other lengths cost up to three times more per sample.
  for (int power_of_two = 32;; power_of_two *= 2) {
    for (const int factor : {4, 5, 6}) {
      if (factor * power_of_two >= length) return factor * power_of_two;
    }
  }
}

std::vector<double> Framing::AnalysisWindow() const {
  std::vector<double> values(length);
  for (int n = 0; n < length; ++n) values[n] = Shape(*this, n);
  const double norm =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  for (double& value : values) value /= norm;
  return values;
}

std::vector<double> Framing::SynthesisWindow() const {
  const std::vector<double> analysis = AnalysisWindow();
  const double* newest = analysis.data() + length - synthesis_length;
  const Framing short_frame = Symmetric(rate, window, synthesis_length, hop);

  // The two windows multiply to the square of a symmetric one, scaled so that frames add up to 1.
  std::vector<double> values(synthesis_length);
  std::vector<double> overlap(hop);
  for (int n = 0; n < synthesis_length; ++n) {
    values[n] = Shape(short_frame, n) * Shape(short_frame, n);
    overlap[n % hop] += values[n];
  }
  for (int n = 0; n < synthesis_length; ++n) values[n] /= overlap[n % hop] * newest[n];
  return values;
}

}  // namespace quell
