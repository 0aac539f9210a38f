#include "network/bands.h"

#include <algorithm>
#include <cmath>
#include <numeric>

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

  for (int band = 0; band < kBands; ++band) {
    const double below = band > 0 ? centres[band - 1] : -1;
    const double above = centres[band + 1];
    const int first = static_cast<int>(std::floor(below)) + 1;
    const auto start = static_cast<std::ptrdiff_t>(weights.size());
    for (int k = first; k < std::min<double>(above, framing.bins()); ++k) {
      weights.push_back(
          std::min((k - below) / (centres[band] - below), (above - k) / (above - centres[band])));
    }
    const float sum = std::accumulate(weights.begin() + start, weights.end(), 0.0F);
    std::for_each(weights.begin() + start, weights.end(), [sum](float& weight) { weight /= sum; });
    while (weights.size() % kWeightGroup != 0) weights.push_back(0);
    spans[band] = {first, static_cast<int>(weights.size() - start) / kWeightGroup};
  }
}

}  // namespace quell
