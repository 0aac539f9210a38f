// What the trainer calls through ctypes, so that it learns from the library's own features.
#include <algorithm>
#include <complex>
#include <cstdint>
#include <map>

#include "network/fine_features.h"
#include "quell/export.h"
#include "simd/float_mode.h"
#include "spectral/periodogram.h"

using quell::Framing;

namespace {

struct Analysis {
  explicit Analysis(const Framing& framing)
      : periodogram(framing), features(framing), fine_features(framing) {}

  quell::Periodogram periodogram;
  quell::Features features;
  quell::FineFeatures fine_features;
};

}  // namespace

extern "C" {

// Fills in hop, analysis length, bins, bins that have features, and hops per step of the network.
QUELL_API void quell_training_framing(int rate, int latency_ms, std::int32_t* sizes) {
  const Framing framing = Framing::ForLatency(rate, latency_ms);
  sizes[0] = framing.hop;
  sizes[1] = framing.length;
  sizes[2] = framing.bins();
  sizes[3] = quell::Features(framing).snr().size();
  sizes[4] = quell::HopsPerNetworkStep(framing);
}

// Fills in each bin's place among the bands: 2.5 is midway between bands 2 and 3.
QUELL_API void quell_training_band_positions(int rate, int latency_ms, float* positions) {
  const Framing framing = Framing::ForLatency(rate, latency_ms);
  const quell::BandTables tables(framing);
  for (int k = 0; k < framing.bins(); ++k) positions[k] = tables.lower_band[k] + tables.fraction[k];
}

// Fills in two hops.
QUELL_API void quell_training_synthesis_window(int rate, int latency_ms, float* window) {
  std::ranges::copy(Framing::ForLatency(rate, latency_ms).SynthesisWindow(), window);
}

// Analyses `frames` frames from a fresh start; the samples go on for a vector past the last one.
// Each array gets one frame after another. `fine_inputs` may be null.
QUELL_API void quell_training_analyze(int rate, int latency_ms, int keep_music,
                                      const float* samples, int frames, float* inputs,
                                      float* fine_inputs, float* bin_features,
                                      std::complex<float>* spectra) {
  const quell::ScopedFloatMode float_mode;
  const Framing framing = Framing::ForLatency(rate, latency_ms);
  static std::map<Framing, Analysis> analyses;  // making the tables costs as much as a clip
  auto& [periodogram, features, fine_features] =
      analyses.try_emplace(framing, framing).first->second;
  features.Reset();
  fine_features.Reset();
  const int bins = framing.bins();

  for (int frame = 0; frame < frames; ++frame, samples += framing.hop, spectra += bins) {
    if (const quell::Spectrum* y = periodogram.Of(samples)) {
      features.Update(y->power, keep_music != 0);
      if (fine_inputs != nullptr) fine_features.Update(y->real, y->imag, features);
      for (int k = 0; k < bins; ++k) spectra[k] = {y->real[k], y->imag[k]};
    } else {
      std::fill_n(spectra, bins, 0);
    }
    inputs = std::ranges::copy(features.inputs(), inputs).out;
    if (fine_inputs != nullptr) {
      fine_inputs = std::ranges::copy(fine_features.inputs(), fine_inputs).out;
    }
    for (const quell::ConstRow feature : features.bin_features()) {
      bin_features = std::copy_n(feature.data(), feature.size(), bin_features);
    }
  }
}
}
