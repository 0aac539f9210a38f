#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "simd/rows.h"

namespace quell::lab {

using Samples = std::span<const float>;

// Fixed weighted sums over runs of an array: the bands of a spectrum.
struct WeightedSums {
  struct Run {
    int first;
    AlignedVector<float> weights;  // padded with zeros to whole vectors
  };

  void Add(int first, std::span<const double> weights);
  // Writes one sum per run. It reads up to `kVectorFloats` finite values past a run's end.
  void Apply(const float* values, float* sums) const;

  std::vector<Run> runs;
};

// The autocorrelation of windowed frames, in double precision.
class Autocorrelator {
 public:
  Autocorrelator(std::vector<double> window, int max_lag);

  // Lags 0 to `max_lag` of (frame + offset) * window. They are valid until the next call.
  std::span<const double> Lags(const float* frame, double offset = 0);

 private:
  std::vector<double> window_;
  AlignedVector<double> windowed_;
  std::vector<double> lags_;
};

// ln(1 + scale * value) for each value.
std::vector<float> LogOfOnePlus(std::span<const float> values, float scale);

// The mean of |10 log10(a / b)| over `count` positive values of two `Rows`.
float MeanDistanceDb(const float* a, const float* b, int count);

}  // namespace quell::lab
