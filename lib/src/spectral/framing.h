#pragma once

#include <cmath>
#include <compare>
#include <vector>

namespace quell {

enum class Window { kRootHann, kHamming, kHann };

// How a stream is cut into frames. Lengths are in samples.
struct Framing {
  // One of the product's framings: the longest that holds a sample for at most `latency_ms`.
  static Framing ForLatency(int rate, double latency_ms);
  static double RoundLatencyMs(double latency_ms);
  // A paper's framing, with the same window for analysis and synthesis.
  static Framing Symmetric(int rate, Window window, int length, int hop) {
    return {rate, window, length, hop, length};
  }

  int fft_size() const;
  int bins() const { return fft_size() / 2 + 1; }
  double bin_hz() const { return static_cast<double>(rate) / fft_size(); }
  double hop_seconds() const { return static_cast<double>(hop) / rate; }
  // The smoothing factor per hop for a time constant.
  float Decay(double seconds) const {
    return static_cast<float>(std::exp(-hop_seconds() / seconds));
  }

  // `length` values with unit energy, so that white noise of variance 1 has power 1 in each bin.
  std::vector<double> AnalysisWindow() const;
  // `synthesis_length` values that undo the analysis window under overlap-add.
  std::vector<double> SynthesisWindow() const;

  auto operator<=>(const Framing&) const = default;

  int rate;
  Window window;
  int length;
  int hop;
  // Only the newest samples of a frame are synthesised: they, not `length`, set the delay. Where
  // it is shorter than `length`, it is two hops and the window is `kRootHann`.
  int synthesis_length;
};

}  // namespace quell
