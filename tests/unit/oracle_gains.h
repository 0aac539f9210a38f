// The papers' a priori SNRs and gain rules, in plain double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace quell::oracle {

using Bins = std::vector<double>;
using std::numbers::pi;

inline double FromDb(double db) { return std::pow(10, db / 10); }
inline double ToDb(double ratio) { return 10 * std::log10(ratio); }
inline double Sum(const Bins& values) { return std::accumulate(values.begin(), values.end(), 0.0); }
inline void Smooth(double& state, double input, double alpha) {
  state = alpha * state + (1 - alpha) * input;
}

// Convolution with a unit-sum Hann window of 2 * half + 1 taps; zeros lie beyond the edges.
inline Bins AcrossBins(const Bins& values, int half = 1) {
  const int bins = static_cast<int>(values.size());
  Bins smoothed(bins);
  for (int k = 0; k < bins; ++k) {
    for (int j = std::max(k - half, 0); j <= std::min(k + half, bins - 1); ++j) {
      smoothed[k] += values[j] * (1 + std::cos(pi * (j - k) / (half + 1))) / (2 * half + 2);
    }
  }
  return smoothed;
}

inline double DecisionDirected(double previous, double gamma, double alpha, double least_db = -25) {
  return std::max(alpha * previous + (1 - alpha) * std::max(gamma - 1, 0.0), FromDb(least_db));
}

inline double Wiener(double xi, double /*gamma*/) { return xi / (1 + xi); }

inline double Lsa(double xi, double gamma) {
  const double v = gamma * xi / (1 + xi);
  return xi / (1 + xi) * (v < 30 ? std::exp(-0.5 * std::expint(-v)) : 1);
}

inline double Stsa(double xi, double gamma) {
  const double v = gamma * xi / (1 + xi);
  if (v > 500) return (v + 0.25) / gamma;
  return std::sqrt(pi * v) / (2 * gamma) * std::exp(-v / 2) *
         ((1 + v) * std::cyl_bessel_i(0, v / 2) + v * std::cyl_bessel_i(1, v / 2));
}

inline double Berouti(double gamma, double frame_snr_db) {
  const double over = 4 - 0.15 * std::clamp(frame_snr_db, -5.0, 20.0);
  return std::sqrt(std::max(1 - over / gamma, 0.002 / gamma));
}

inline double Presence(double q, double xi, double gamma) {
  if (q >= 1) return 0;
  return 1 / (1 + q / (1 - q) * (1 + xi) * std::exp(-gamma * xi / (1 + xi)));
}

// At 16 kHz, 512 points and a hop of 8 ms.
class Omlsa {
 public:
  Bins Gain(const Bins& xi, const Bins& gamma, double least_gain) {
    zeta_.resize(xi.size());
    for (std::size_t k = 0; k < xi.size(); ++k) Smooth(zeta_[k], xi[k], 0.7);
    const Bins local = AcrossBins(zeta_, 1);
    const Bins global = AcrossBins(zeta_, 15);

    const double z = ToDb(Sum({zeta_.begin() + 2, zeta_.end()}) / (zeta_.size() - 2));
    double frame = Ramp(z - peak_);
    if (z <= -10) {
      frame = 0.005;
    } else if (z >= z_) {
      frame = 1;
      peak_ = std::clamp(z, 0.0, 10.0);
    }
    z_ = z;

    Bins gain(xi.size());
    for (std::size_t k = 0; k < xi.size(); ++k) {
      const double q = 1 - Ramp(ToDb(local[k])) * Ramp(ToDb(global[k])) * frame;
      const double p = q < 0.9 ? Presence(q, xi[k], gamma[k]) : 0;
      gain[k] = std::pow(Lsa(xi[k], gamma[k]), p) * std::pow(least_gain, 1 - p);
    }
    return gain;
  }

 private:
  static double Ramp(double db) { return 0.005 + 0.995 * std::clamp((db + 10) / 5, 0.0, 1.0); }

  Bins zeta_;
  double z_ = -10;
  double peak_ = 0;
};

// At 16 kHz, 512 points and a hop of 16 ms.
class CepstralSnr {
 public:
  CepstralSnr() : cosine_(kSize) {
    for (int n = 0; n < kSize; ++n) cosine_[n] = std::cos(2 * pi * n / kSize);
  }

  Bins Snr(const Bins& power, const Bins& noise) {
    Bins log_speech(kBins);
    for (int k = 0; k < kBins; ++k) {
      log_speech[k] = std::log(noise[k] * std::max(power[k] / noise[k] - 1, FromDb(-27))) / kSize;
    }
    const Bins c = EvenDft(log_speech);
    if (smoothed_.empty()) {
      smoothed_ = c;
      for (int n = 0; n < kBins; ++n) alpha_.push_back(RestingAlpha(n));
    }

    constexpr double kFilter[] = {0.0207, 0.0656, 0.1664, 0.2473, 0.2473, 0.1664, 0.0656, 0.0207};
    int pitch = 0;
    double peak = 0;
    for (int n = 16000 / 300; n <= 16000 / 70; ++n) {
      const double filtered = std::inner_product(kFilter, kFilter + 8, c.begin() + n - 4, 0.0);
      if (filtered > peak) pitch = n, peak = filtered;
    }
    const bool voiced = peak > 0.2 && c[1] > 0;
    voiced_frames += voiced;
    for (int n = 0; n < kBins; ++n) {
      Smooth(alpha_[n], RestingAlpha(n), 0.96);
      if (voiced && std::abs(n - pitch) <= 2) alpha_[n] = 0.15;
      Smooth(smoothed_[n], c[n], alpha_[n]);
    }

    Bins xi = EvenDft(smoothed_);
    for (int k = 0; k < kBins; ++k)
      xi[k] = std::max(std::exp(0.2886 + xi[k]) / noise[k], FromDb(-27));
    return xi;
  }

  int voiced_frames = 0;

 private:
  static constexpr int kSize = 512;
  static constexpr int kBins = kSize / 2 + 1;

  static double RestingAlpha(int n) { return n <= 2 ? 0.2 : n < 20 ? 0.4 : 0.92; }

  Bins EvenDft(const Bins& half) const {
    Bins out(kBins);
    const double* in = half.data();
    const double* cosine = cosine_.data();
    for (int k = 0; k < kBins; ++k) {
      double sum = in[0] + (k % 2 == 0 ? 1 : -1) * in[kBins - 1];
      for (int n = 1; n < kBins - 1; ++n) sum += 2 * in[n] * cosine[k * n % kSize];
      out[k] = sum;
    }
    return out;
  }

  Bins cosine_;
  Bins smoothed_;
  Bins alpha_;
};

}  // namespace quell::oracle
