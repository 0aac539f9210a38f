#pragma once

#include <array>
#include <cstdint>

#include "estimators/learned/weights.h"

namespace quell {

// A dense layer, two LSTMs whose outputs add up, and a dense layer.
struct NetworkState {
  // The input layer's output, then each LSTM's: so every LSTM finds its operands side by side.
  alignas(64) std::array<std::int16_t, (1 + kRecurrentLayers) * kHidden> activations{};
  alignas(64) std::array<float, kRecurrentLayers * kHidden> cells{};
  // With room to read a vector past the end.
  alignas(64) std::array<float, kNetworkOutputs + kVectorFloats> outputs{};
};

// One frame. `inputs` has `kNetworkInputs` values within ±4.
void RunNetwork(const Weights& weights, const float* inputs, NetworkState& state);

}  // namespace quell
