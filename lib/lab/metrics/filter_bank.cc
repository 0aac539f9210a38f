#include "lab/metrics/filter_bank.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "spectral/shared_table.h"

namespace quell::lab {

std::vector<double> InnerHann(int length) {
  std::vector<double> window(length);
  for (int i = 0; i < length; ++i) {
    window[i] = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * (i + 1) / (length + 1));
  }
  return window;
}

FilterBank::FilterBank(int length, int hop, int fft_size, WeightedSums bands)
    : hop_(hop),
      fft_size_(fft_size),
      bands_(std::move(bands)),
      fft_(SharedTable<RealFft>(fft_size)) {
  const std::vector<double> window = InnerHann(length);
  window_.assign(window.begin(), window.end());
}

std::vector<float> FilterBank::Powers(Samples samples, std::size_t frames) const {
  Rows samples_rows(2, fft_size_);
  Rows bin_rows(3, fft_size_ / 2 + 1);
  float* windowed = samples_rows[0];
  float* real = bin_rows[0];
  float* imag = bin_rows[1];
  float* power = bin_rows[2];

  std::vector<float> powers(frames * bands());
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const float* start = samples.data() + frame * hop_;
    for (std::size_t i = 0; i < window_.size(); ++i) windowed[i] = start[i] * window_[i];
    fft_->Forward(windowed, real, imag, samples_rows[1]);
    for (int k = 0; k <= fft_size_ / 2; ++k) power[k] = real[k] * real[k] + imag[k] * imag[k];
    bands_.Apply(power, &powers[frame * bands()]);
  }
  return powers;
}

}  // namespace quell::lab
