// What the trainer calls through ctypes, so that it learns from the library's own features.
#include <algorithm>
#include <cstdint>

#include "estimators/learned/features.h"
#include "quell/export.h"
#include "simd/float_mode.h"
#include "spectral/stft.h"

using quell::Framing;

extern "C" {

// Fills in hop, analysis length and number of bins.
QUELL_API void quell_training_framing(int rate, int latency_ms, std::int32_t* sizes) {
  const Framing framing = Framing::ForLatency(rate, latency_ms);
  sizes[0] = framing.hop;
  sizes[1] = framing.length;
  sizes[2] = framing.bins();
}

// Fills in each bin's place among the bands: 2.5 is midway between bands 2 and 3.
QUELL_API void quell_training_band_positions(int rate, int latency_ms, float* positions) {
  const Framing framing = Framing::ForLatency(rate, latency_ms);
  const quell::BandTables tables(framing);
  for (int k = 0; k < framing.bins(); ++k) positions[k] = tables.lower_band[k] + tables.fraction[k];
}

// Analyses `frames` frames from a fresh start; the signals go on for a vector past the last one.
// Per frame, `inputs` gets the network's inputs, and `rows` gets rows over the `chosen` bins:
// the bin features, noisy power, clean power, and Re(noisy * conj(clean)).
QUELL_API void quell_training_analyze(int rate, int latency_ms, const float* noisy,
                                      const float* clean, int frames, const std::int32_t* chosen,
                                      int chosen_count, float* inputs, float* rows) {
  const quell::ScopedFloatMode float_mode;
  const Framing framing = Framing::ForLatency(rate, latency_ms);
  const quell::Stft stft(framing);
  const quell::OwnWorkspace mixture(framing.bins());
  const quell::OwnWorkspace speech(framing.bins());
  const quell::OwnWorkspace silence(framing.bins());
  quell::Rows state(quell::Features::kRows, framing.bins());
  quell::Features features(framing, state, 0);
  const quell::OwnWorkspace work(framing.bins());  // keeps the bin features through silence
  quell::BinFeatures bin_features;
  bin_features.fill(silence.power);

  const auto append = [&](auto value_at) {
    rows = std::transform(chosen, chosen + chosen_count, rows, value_at);
  };
  for (int frame = 0; frame < frames; ++frame, noisy += framing.hop, clean += framing.hop) {
    const bool audible = stft.Analyze(noisy, mixture);
    const quell::Workspace& y = audible ? mixture : silence;
    const quell::Workspace& s = stft.Analyze(clean, speech) ? speech : silence;
    if (audible) bin_features = features.Update(y.power, work);

    inputs = std::copy_n(features.inputs(), quell::kNetworkInputs, inputs);
    for (const float* feature : bin_features) append([&](int k) { return feature[k]; });
    append([&](int k) { return y.power[k]; });
    append([&](int k) { return s.power[k]; });
    append([&](int k) { return y.real[k] * s.real[k] + y.imag[k] * s.imag[k]; });
  }
}
}
