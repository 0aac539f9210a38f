// Runs signals through the stages, and compares the result with an oracle's.
#pragma once

#include <limits>
#include <vector>

#include "oracle_estimators.h"
#include "signals.h"
#include "simd/float_mode.h"
#include "spectral/stft.h"
#include "stream/chain.h"

namespace quell::test {

using oracle::Bins;
using oracle::Frames;

// Full of NaNs, which spread from whatever a stage reads before it is written.
inline OwnWorkspace DirtyWorkspace(int bins) {
  return OwnWorkspace(bins, std::numeric_limits<float>::quiet_NaN());
}

inline Frames Periodograms(const Signal& signal, const Framing& framing) {
  const Stft stft(framing);
  const OwnWorkspace spectrum(framing.bins());
  Frames frames;
  for (std::size_t n = 0; n + Padded(framing.length) <= signal.size(); n += framing.hop) {
    stft.Analyze(&signal[n], spectrum);
    frames.emplace_back(spectrum.power, spectrum.power + framing.bins());
  }
  return frames;
}

struct Trace {
  Frames noise;
  Frames prior_snr;
  Frames gain;
};

inline Trace Track(const Frames& frames, const Framing& framing, const Tuning& tuning) {
  const ScopedFloatMode float_mode;
  const int bins = framing.bins();
  Chain chain(framing, tuning);
  Trace trace;
  for (const Bins& frame : frames) {
    const OwnWorkspace work = DirtyWorkspace(bins);
    std::fill_n(work.power, Padded(bins), kPowerFloor);
    ClearEdges(work.power, bins);
    std::copy(frame.begin(), frame.end(), work.power);
    chain.Update(work);
    trace.noise.emplace_back(chain.noise(), chain.noise() + bins);
    trace.prior_snr.emplace_back(work.prior, work.prior + bins);
    trace.gain.emplace_back(work.gain, work.gain + bins);
  }
  return trace;
}

// The share of cells that are more than 0.1 % apart. It need not be 0: a value that rounds to the
// other side of a threshold sends its bin another way for a while.
inline double ShareThatDiffers(const Frames& actual, const Frames& expected) {
  double different = 0;
  for (std::size_t l = 0; l < expected.size(); ++l) {
    for (std::size_t k = 0; k < expected[l].size(); ++k) {
      different += !(std::abs(actual[l][k] / expected[l][k] - 1) < 1e-3);
    }
  }
  return different / static_cast<double>(expected.size() * expected[0].size());
}

// Speech in noise that steps up by 12 dB.
inline Signal EventfulSignal(double seconds, int rate) {
  const Signal noise =
      Concat(WhiteNoise(seconds / 3, rate, -50), WhiteNoise(seconds * 2 / 3, rate, -38, 2));
  return Add(noise, Concat(Silence(0.3, rate), Speech(seconds, rate, -25)));
}

}  // namespace quell::test
