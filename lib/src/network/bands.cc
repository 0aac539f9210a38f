#include "network/bands.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace quell {

double BandCentreHz(int band) {
  constexpr int kLastLinear = 24;
  constexpr int kLastWideband = 57;
  constexpr double kLinearStepHz = 50;
  constexpr double kLinearTopHz = kLastLinear * kLinearStepHz;
  constexpr double kHighStep = 1.19;

  if (band <= kLastLinear) return band * kLinearStepHz;
  if (band >= kLastWideband) return kWidebandTopHz * std::pow(kHighStep, band - kLastWideband);
  return kLinearTopHz * std::pow(kWidebandTopHz / kLinearTopHz,
                                 (band - kLastLinear) / double{kLastWideband - kLastLinear});
}

namespace {

struct Triangle {
  int first_bin = 0;
  std::vector<float> weights;
};

// `centres` are in bins.
Triangle MakeTriangle(std::span<const double> centres, int band, int bins) {
  const double below = band > 0 ? centres[band - 1] : -1;
  const double above = centres[band + 1];
  Triangle triangle = {static_cast<int>(std::floor(below)) + 1, {}};
  auto& [first_bin, weights] = triangle;
  for (int k = first_bin; k < std::min<double>(above, bins); ++k) {
    weights.push_back(
        std::min((k - below) / (centres[band] - below), (above - k) / (above - centres[band])));
  }
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= sum;
  return triangle;
}

}  // namespace

BandTables::BandTables(const Framing& framing)
    : lower_band(Padded(framing.bins())), fraction(Padded(framing.bins())) {
  std::array<double, kBands + 1> centres{};
  for (int band = 0; band <= kBands; ++band) centres[band] = BandCentreHz(band) / framing.bin_hz();

  int lower = 0;
  for (int k = 0; k < Padded(framing.bins()); ++k) {
    if (lower < kBands - 2 && k >= centres[lower + 1]) ++lower;
    lower_band[k] = lower;
    fraction[k] = std::min((k - centres[lower]) / (centres[lower + 1] - centres[lower]), 1.0);
  }

  for (int first_band = 0; BandSet & set : sets) {
    std::array<Triangle, kSetBands> triangles;
    for (int i = 0; i < kSetBands; ++i) {
      if (first_band + i < kBands)
        triangles[i] = MakeTriangle(centres, first_band + i, framing.bins());
      const auto width = static_cast<int>(triangles[i].weights.size());
      set.groups = std::max(set.groups, (width + kGroupBins - 1) / kGroupBins);
    }
    const std::size_t start = weights.size();
    weights.resize(start + set.groups * kSetBands * kGroupBins);
    for (int i = 0; i < kSetBands; ++i) {
      // The zeros that pad it must not reach past the spectrum.
      set.first_bins[i] =
          std::min(triangles[i].first_bin, Padded(framing.bins()) - set.groups * kGroupBins);
      for (int k = triangles[i].first_bin - set.first_bins[i];
           const float weight : triangles[i].weights) {
        weights[start + (k / kGroupBins * kSetBands + i) * kGroupBins + k % kGroupBins] = weight;
        ++k;
      }
    }
    first_band += kSetBands;
  }
}

}  // namespace quell
