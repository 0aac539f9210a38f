// Runs signals through the stages, and compares the result with an oracle's.
#pragma once

#include <limits>
#include <vector>

#include "denoise/denoiser.h"
#include "oracle_estimators.h"
#include "signals.h"
#include "simd/float_mode.h"
#include "spectral/periodogram.h"

namespace quell::test {

using oracle::Bins;
using oracle::Frames;

// Full of NaNs, which spread from whatever a stage reads before it is written.
inline AlignedVector<float> DirtyMemory(int bins) {
  return AlignedVector<float>(Scratch::Floats(Spectrum::kRows + Denoiser::ScratchRows(1), bins),
                              std::numeric_limits<float>::quiet_NaN());
}

inline Bins ToBins(ConstRow row) { return {row.data(), row.data() + row.size()}; }

inline Frames Periodograms(const Signal& signal, const Framing& framing) {
  Periodogram periodogram(framing);
  Frames frames;
  for (std::size_t n = 0; n + Padded(framing.length) <= signal.size(); n += framing.hop) {
    frames.push_back(ToBins(periodogram.Of(&signal[n])->power));
  }
  return frames;
}

struct Trace : FrameObserver {
  void Observe(const Frame& frame) override {
    noise.push_back(ToBins(frame.noise));
    gain.push_back(ToBins(frame.gain));
  }

  Frames noise;
  Frames gain;
};

inline Trace Track(const Frames& frames, const Framing& framing, const Tuning& tuning) {
  const ScopedFloatMode float_mode;
  const int bins = framing.bins();
  Denoiser denoiser(framing, tuning, 1);
  Trace trace;
  denoiser.set_observer(&trace);
  for (const Bins& frame : frames) {
    AlignedVector<float> memory = DirtyMemory(bins);
    Scratch scratch(memory, bins);
    const ChannelSpectrum channel = {0, Spectrum(scratch), true};
    const Row power = channel.spectrum.power;
    std::fill_n(power.data(), Padded(bins), kPowerFloor);
    ClearEdges(power);
    std::ranges::copy(frame, power.data());
    denoiser.ExtractNoise({&channel, 1}, scratch);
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
