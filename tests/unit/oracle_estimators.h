// The papers' noise estimators with the papers' constants, in plain double precision. Each maps
// all periodograms of a signal to its noise estimates. `hop` is in seconds.
#pragma once

#include <array>
#include <deque>
#include <limits>

#include "estimators/regional_calibration.h"
#include "oracle_gains.h"

namespace quell::oracle {

using Frames = std::vector<Bins>;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline double AtHop(double alpha, double paper_hop, double hop) {
  return std::pow(alpha, hop / paper_hop);
}
inline int Hops(double seconds, double hop) { return static_cast<int>(std::lround(seconds / hop)); }

inline Frames Regional(const Frames& y, double hop, const FeatureStatistics& white) {
  const double alpha_x = AtHop(0.85, 0.016, hop);
  const double alpha_n = AtHop(0.8, 0.016, hop);
  const int bins = static_cast<int>(y[0].size());
  Bins level = y[0];
  std::vector<std::array<double, 4>> theta(
      bins, {white.mean[0], white.mean[1], white.mean[2], white.mean[3]});
  Frames d(y.size(), Bins(bins));
  Frames noise(y.size(), y[0]);

  for (int l = 1; l < static_cast<int>(y.size()); ++l) {
    for (int k = 0; k < bins; ++k) {
      const double now = y[l][k];
      const double before = y[l - 1][k];
      const bool was_above = before > 0.69 * level[k];
      Smooth(level[k], now, alpha_x);
      const double p = level[k];
      Smooth(theta[k][0], std::pow((now - p) / p, 2), alpha_x);
      Smooth(theta[k][1], std::pow((now - before) / p, 2), alpha_x);
      Smooth(theta[k][2], std::pow(((now + before) / 2 - p) / p, 2), alpha_x);
      Smooth(theta[k][3], (now > 0.69 * p) != was_above ? 1 : 0, alpha_x);
      for (int i = 0; i < 4; ++i)
        d[l][k] += std::pow(theta[k][i] - white.mean[i], 2) / white.variance[i];
    }
    for (int k = 0; k < bins; ++k) {
      double mean = 0;
      for (int frame = std::max(l - 3, 0); frame <= l; ++frame) {
        for (int j = k - 1; j <= k + 1; ++j) mean += d[frame][std::clamp(j, 0, bins - 1)];
      }
      mean /= 3 * std::min(l + 1, 4);
      double lambda = noise[l - 1][k];
      double p = y[l][k] >= 9.2 * lambda ? 1 : std::min((mean - 4) / (8 - 4), 1.0);
      if (mean <= 4 || level[k] <= lambda) p = 0;
      Smooth(lambda, y[l][k], alpha_n + (1 - alpha_n) * p);
      noise[l][k] = lambda;
    }
  }
  return noise;
}

inline Frames Mcra(const Frames& frames, double hop) {
  Bins s = frames[0], minimum = s, pending = s, lambda = s, p(s.size());
  Frames noise;
  for (const Bins& y : frames) {
    const Bins across = AcrossBins(y);
    const bool restart = (noise.size() + 1) % Hops(1, hop) == 0;
    for (std::size_t k = 0; k < y.size(); ++k) {
      Smooth(s[k], across[k], AtHop(0.8, 0.008, hop));
      minimum[k] = std::min(restart ? pending[k] : minimum[k], s[k]);
      pending[k] = restart ? s[k] : std::min(pending[k], s[k]);
      Smooth(p[k], s[k] > 5 * minimum[k] ? 1 : 0, AtHop(0.2, 0.008, hop));
      Smooth(lambda[k], y[k], std::lerp(AtHop(0.95, 0.008, hop), 1, p[k]));
    }
    noise.push_back(lambda);
  }
  return noise;
}

// One bin's smoothed power and its minimum over eight subwindows.
struct MinimumSearch {
  void Restart(double level) { s = minimum = subwindow = level; }
  void Lower() {
    minimum = std::min(minimum, s);
    subwindow = std::min(subwindow, s);
  }
  void EndSubwindow() {
    if (ring.empty()) {
      ring.assign(8, s);
    } else {
      ring.pop_front();
      ring.push_back(subwindow);
    }
    minimum = std::ranges::min(ring);
    subwindow = s;
  }

  double s = 0;
  double minimum = 0;
  double subwindow = 0;
  std::deque<double> ring;
};

inline Frames Imcra(const Frames& frames, double hop) {
  const double alpha_s = AtHop(0.9, 0.008, hop);
  const double alpha_d = AtHop(0.85, 0.008, hop);
  const double alpha = AtHop(0.92, 0.008, hop);
  const std::size_t bins = frames[0].size();
  const std::size_t subwindow = Hops(0.12, hop);
  std::vector<MinimumSearch> rough(bins), refined(bins);
  Bins average = frames[0], lambda = average, c(bins, 1), quiet(bins), quiet_power(bins);
  const Bins first = AcrossBins(frames[0]);
  for (std::size_t k = 0; k < bins; ++k) rough[k].Restart(first[k]);

  Frames noise;
  for (const Bins& y : frames) {
    const Bins across = AcrossBins(y);
    for (std::size_t k = 0; k < bins; ++k) {
      Smooth(rough[k].s, across[k], alpha_s);
      rough[k].Lower();
      const double floor = 1.66 * rough[k].minimum;
      quiet[k] = y[k] < 4.6 * floor && rough[k].s < 1.67 * floor ? 1 : 0;
      quiet_power[k] = quiet[k] * y[k];
    }
    const Bins weight = AcrossBins(quiet);
    const Bins weighted = AcrossBins(quiet_power);
    for (std::size_t k = 0; k < bins; ++k) {
      if (weight[k] > 0) Smooth(refined[k].s, weighted[k] / weight[k], alpha_s);
      refined[k].Lower();
      if (noise.size() + 1 < subwindow) {
        rough[k].Restart(rough[k].s);
        refined[k].Restart(rough[k].s);
      }
      const double floor = 1.66 * refined[k].minimum;
      const double q = rough[k].s < 1.67 * floor ? std::clamp((3 - y[k] / floor) / 2, 0.0, 1.0) : 0;
      double gamma = y[k] / lambda[k];
      const double p = Presence(q, DecisionDirected(c[k], gamma, alpha, -18), gamma);
      Smooth(average[k], y[k], std::lerp(alpha_d, 1, p));
      lambda[k] = 1.4685 * average[k];
      gamma = y[k] / lambda[k];
      c[k] = std::pow(Lsa(DecisionDirected(c[k], gamma, alpha, -18), gamma), 2) * gamma;
      if ((noise.size() + 1) % subwindow == 0) {
        rough[k].EndSubwindow();
        refined[k].EndSubwindow();
      }
    }
    noise.push_back(lambda);
  }
  return noise;
}

// `m_window` and `m_subwindow` are Martin's M(D) and M(V).
inline Frames MinimumStatistics(const Frames& frames, double hop, double m_window,
                                double m_subwindow) {
  struct Bin {
    double p, m1, m2, p_u, r = 0, a = kInfinity, a_sub = kInfinity;
    bool flag = false;
    std::deque<double> ring = std::deque<double>(8, kInfinity);
  };
  const auto at_hop = [hop](double alpha) { return AtHop(alpha, 0.016, hop); };
  const int v = Hops(1.536 / 8, hop);
  std::vector<Bin> state;
  for (const double y : frames[0]) state.push_back({y, y, y * y, y});
  Bins lambda = frames[0];
  double a_c = 1;
  int j = v;

  Frames noise;
  for (const Bins& y : frames) {
    double total = 0;
    for (const Bin& bin : state) total += bin.p;
    Smooth(a_c, std::max(at_hop(0.7), 1 / (1 + std::pow(total / Sum(y) - 1, 2))), at_hop(0.7));
    const double least = std::min(at_hop(0.3), std::pow(total / Sum(lambda), -hop / 0.064));
    double mean_r = 0;
    for (std::size_t k = 0; k < y.size(); ++k) {
      Bin& bin = state[k];
      const double a =
          std::max(at_hop(0.96) * a_c / (1 + std::pow(bin.p / lambda[k] - 1, 2)), least);
      Smooth(bin.p, y[k], a);
      Smooth(bin.m1, bin.p, std::min(a * a, at_hop(0.8)));
      Smooth(bin.m2, bin.p * bin.p, std::min(a * a, at_hop(0.8)));
      bin.r = std::max(std::min((bin.m2 - bin.m1 * bin.m1) / (2 * lambda[k] * lambda[k]), 0.5),
                       1.0 / (14 * (noise.size() + 1)));
      mean_r += bin.r / y.size();
    }
    const double rho = mean_r < 0.03 ? 47 : mean_r < 0.05 ? 31.4 : mean_r < 0.06 ? 15.7 : 4.1;
    for (std::size_t k = 0; k < y.size(); ++k) {
      Bin& bin = state[k];
      const auto corrected = [&](int n, double m) {
        return (1 + 2.12 * std::sqrt(mean_r)) * (1 + 2 * (n - 1) * (1 - m) / (1 / bin.r - 2 * m)) *
               bin.p;
      };
      const bool lower = corrected(8 * v, m_window) < bin.a;
      if (lower) bin.a = corrected(8 * v, m_window), bin.a_sub = corrected(v, m_subwindow);
      if (j > 1 && j < v) {
        bin.flag = bin.flag || lower;
        lambda[k] = bin.p_u = std::min(bin.p_u, bin.a_sub);
      } else if (j == v) {
        bin.ring.pop_front();
        bin.ring.push_back(bin.a);
        bin.p_u = std::ranges::min(bin.ring);
        if (bin.flag && !lower && bin.p_u < bin.a_sub &&
            bin.a_sub < FromDb(rho * v * hop) * bin.p_u) {
          bin.ring.assign(8, bin.p_u = bin.a_sub);
        }
        bin.flag = false;
        bin.a = kInfinity;
      }
    }
    j = j % v + 1;
    noise.push_back(lambda);
  }
  return noise;
}

// The running mean of the first 80 ms.
inline Frames InitialMeans(const Frames& y, double hop) {
  Frames noise;
  Bins mean(y[0].size());
  for (int l = 0; l < Hops(0.08, hop); ++l) {
    for (std::size_t k = 0; k < mean.size(); ++k) Smooth(mean[k], y[l][k], l / (l + 1.0));
    noise.push_back(mean);
  }
  return noise;
}

// The safety net looks back over the present tenth of 0.8 s and the nine before it.
inline Frames Mmse(const Frames& y, double hop) {
  Frames noise = InitialMeans(y, hop);
  const int start = static_cast<int>(noise.size());
  const int tenth = Hops(0.08, hop);
  const double alpha = AtHop(0.98, 0.016, hop);
  Bins lambda = noise.back(), speech(lambda.size());
  for (int l = start; l < static_cast<int>(y.size()); ++l) {
    const int oldest = l - (l - start) % tenth - 9 * tenth;
    for (std::size_t k = 0; k < lambda.size(); ++k) {
      double gamma = y[l][k] / lambda[k];
      const double ml = std::max(gamma - 1, 0x1p-52);
      const double expected = (1 / std::pow(1 + ml, 2) + ml / ((1 + ml) * gamma)) * y[l][k];
      const double xi =
          std::max(alpha * speech[k] / lambda[k] + (1 - alpha) * (gamma - 1), 0x1p-52);
      const double u = 1 / (1 + xi);
      Smooth(lambda[k], -u / std::expm1(-u) * expected, AtHop(0.8, 0.016, hop));
      double net = oldest < start ? 0 : kInfinity;
      for (int frame = std::max(oldest, 0); frame <= l; ++frame) net = std::min(net, y[frame][k]);
      lambda[k] = std::max(lambda[k], net);
      gamma = y[l][k] / lambda[k];
      speech[k] =
          std::pow(Lsa(DecisionDirected(speech[k] / lambda[k], gamma, alpha), gamma), 2) * y[l][k];
    }
    noise.push_back(lambda);
  }
  return noise;
}

inline Frames SppMmse(const Frames& y, double hop) {
  Frames noise = InitialMeans(y, hop);
  Bins lambda = noise.back(), mean_p(lambda.size(), 0.5);
  for (std::size_t l = noise.size(); l < y.size(); ++l) {
    for (std::size_t k = 0; k < lambda.size(); ++k) {
      double p = Presence(0.5, FromDb(15), y[l][k] / lambda[k]);
      Smooth(mean_p[k], p, AtHop(0.9, 0.016, hop));
      if (mean_p[k] > 0.99) p = std::min(p, 0.99);
      Smooth(lambda[k], p * lambda[k] + (1 - p) * y[l][k], AtHop(0.8, 0.016, hop));
    }
    noise.push_back(lambda);
  }
  return noise;
}

}  // namespace quell::oracle
