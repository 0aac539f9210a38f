#pragma once

#include <cstdint>

#include "estimators/learned/bands.h"
#include "estimators/learned/features.h"

namespace quell {

// The layout of weights.bin, which lib/training/weights.py writes. It is little-endian.

inline constexpr int kHidden = 128;
inline constexpr int kRecurrentLayers = 2;
// Per band, an offset and a factor for each bin feature. The first spare slot is the voice logit.
inline constexpr int kNetworkOutputs = (1 + kBinFeatures) * kBandSlots;

// Activations are 16-bit integers with this many steps to 1.
inline constexpr float kActivationScale = 512;

// out = bias + scale * (weights . activations), with 8-bit weights packed in twos so that a vector
// of them needs one shift and no widening. Of four inputs, a row has two words: as they stand they
// weigh the first two inputs, and shifted left by 8 the other two. The exporter rounds each word
// with its low byte in place, so that byte adds no error, and it scales rows so that no sum
// overflows.
template <int kInputs, int kOutputs>
struct DenseLayer {
  static constexpr int kBlockRows = 128;
  static_assert(kOutputs % kBlockRows == 0 && kInputs % 4 == 0);

  std::int16_t words[kOutputs / kBlockRows][kInputs / 4][kBlockRows][2];
  float scale[kOutputs];
  float bias[kOutputs];
};

struct alignas(64) Weights {
  DenseLayer<kNetworkInputs, kHidden> input;
  // LSTMs. Each reads its input and then its own last output; gates are in the order input,
  // forget, cell, output.
  DenseLayer<2 * kHidden, 4 * kHidden> recurrent[kRecurrentLayers];
  DenseLayer<kHidden, kNetworkOutputs> output;
};

const Weights& BuiltInWeights();

}  // namespace quell
