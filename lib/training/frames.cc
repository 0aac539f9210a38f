// What the trainer calls through ctypes, so that it learns from the library's own features.
#include <algorithm>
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
      : mixture(framing), speech(framing), features(framing), fine_features(framing) {}

  quell::Periodogram mixture;
  quell::Periodogram speech;
  quell::Features features;
  quell::FineFeatures fine_features;
};

}  // namespace

extern "C" {

// Fills in hop, analysis length, number of bins and hops per step of the network.
QUELL_API void quell_training_framing(int rate, int latency_ms, std::int32_t* sizes) {
  const Framing framing = Framing::ForLatency(rate, latency_ms);
  sizes[0] = framing.hop;
  sizes[1] = framing.length;
  sizes[2] = framing.bins();
  sizes[3] = quell::HopsPerNetworkStep(framing);
}

// Fills in each bin's place among the bands: 2.5 is midway between bands 2 and 3.
QUELL_API void quell_training_band_positions(int rate, int latency_ms, float* positions) {
  const Framing framing = Framing::ForLatency(rate, latency_ms);
  const quell::BandTables tables(framing);
  for (int k = 0; k < framing.bins(); ++k) positions[k] = tables.lower_band[k] + tables.fraction[k];
}

// Analyses `frames` frames from a fresh start; the signals go on for a vector past the last one.
// Per frame, `inputs` gets the network's inputs, and `rows` gets rows over the `chosen` bins:
// the bin features, noisy power, clean power, and Re(noisy * conj(clean)). `chosen` begins with
// all the bins that have features. `fine`, unless it is null, gets the fine features.
QUELL_API void quell_training_analyze(int rate, int latency_ms, int keep_music, const float* noisy,
                                      const float* clean, int frames, const std::int32_t* chosen,
                                      int chosen_count, float* inputs, float* fine, float* rows) {
  const quell::ScopedFloatMode float_mode;
  const Framing framing = Framing::ForLatency(rate, latency_ms);
  static std::map<Framing, Analysis> analyses;  // making the tables costs as much as a clip
  auto& [mixture, speech, features, fine_features] =
      analyses.try_emplace(framing, framing).first->second;
  features.Reset();
  fine_features.Reset();
  const int detailed = features.bin_features()[0].size();

  const auto append = [&](bool audible, auto value_at) {
    if (!audible) {
      rows = std::fill_n(rows, chosen_count, 0.0F);
      return;
    }
    for (int k = 0; k < detailed; ++k) rows[k] = value_at(k);
    rows = std::transform(chosen + detailed, chosen + chosen_count, rows + detailed, value_at);
  };
  for (int frame = 0; frame < frames; ++frame, noisy += framing.hop, clean += framing.hop) {
    const quell::Spectrum* y = mixture.Of(noisy);
    const quell::Spectrum* s = speech.Of(clean);
    if (y != nullptr) features.Update(y->power, keep_music != 0);

    inputs = std::ranges::copy(features.inputs(), inputs).out;
    if (fine != nullptr) {
      if (y != nullptr) fine_features.Update(y->real, y->imag, features);
      fine = std::ranges::copy(fine_features.inputs(), fine).out;
    }
    for (const quell::ConstRow feature : features.bin_features()) {
      rows =
          std::fill_n(std::copy_n(feature.data(), detailed, rows), chosen_count - detailed, 0.0F);
    }
    append(y != nullptr, [&](int k) { return y->power[k]; });
    append(s != nullptr, [&](int k) { return s->power[k]; });
    append(y != nullptr && s != nullptr,
           [&](int k) { return y->real[k] * s->real[k] + y->imag[k] * s->imag[k]; });
  }
}
}
