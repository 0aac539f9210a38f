#include "network/network.h"

#include <algorithm>

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "network/network.cc"
#include <hwy/foreach_target.h>

#include "network/dot-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// A cell that never forgets would otherwise grow for as long as the stream lasts.
constexpr float kLargestCell = 50;

// One stream's way into and out of a layer's matrix.
struct Product {
  HWY_ALIGN_MAX Operand operands[Layer::kLargestSide];
  HWY_ALIGN_MAX float sums[Layer::kLargestSide];
};

template <int kStreams, bool kHasSdot>
HWY_NOINLINE void Multiply(const Layer& layer, Product* streams) {
  constexpr int kGroupVectors = Layer::kBlockRows / kLanes;
  constexpr int kTileVectors = Layer::kTileRows / kLanes;
  const std::int8_t* weights = layer.weights.data();
  const std::uint16_t* columns = layer.first_columns.data();

  for (int tile = 0; tile < layer.rows; tile += Layer::kTileRows) {
    Sums sums[kTileVectors][kStreams];
    QUELL_UNROLL
    for (auto& rows : sums) {
      for (Sums& sum : rows) sum = hn::Zero(Ints());
    }
    for (int bundle = 0; bundle < layer.bundles; ++bundle) {
      QUELL_UNROLL
      for (int group = 0; group < Layer::kTileGroups; ++group) {
        QUELL_UNROLL
        for (int s = 0; s < kStreams; ++s) {
          const Operand* x = streams[s].operands;
          const Quads quads = {x + columns[0], x + columns[1], x + columns[2], x + columns[3]};
          QUELL_UNROLL
          for (int v = 0; v < kGroupVectors; ++v) {
            Sums& sum = sums[group * kGroupVectors + v][s];
            sum = AddBundle<kHasSdot>(sum, weights + v * kLanes * Layer::kBlockColumns, quads);
          }
        }
        weights += Layer::kBundleBlocks * Layer::kBlockWeights;
        columns += Layer::kBundleBlocks;
      }
    }
    QUELL_UNROLL
    for (int v = 0; v < kTileVectors; ++v) {
      const int row = tile + v * kLanes;
      for (int s = 0; s < kStreams; ++s) {
        const V sum = hn::ConvertTo(kFloats, sums[v][s]);
        Write(hn::MulAdd(sum, Read(&layer.scale[row]), Read(&layer.bias[row])),
              streams[s].sums + row);
      }
    }
  }
}

template <int kStreams>
HWY_INLINE void MultiplyAtBest(const Layer& layer, Product* streams) {
#if QUELL_NEON && defined(__linux__)
  if ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0) return Multiply<kStreams, true>(layer, streams);
#endif
  Multiply<kStreams, false>(layer, streams);
}

// A minimax rational fit: within 6e-5 of tanh everywhere, and never beyond 1.
HWY_INLINE V Tanh(V x) {
  constexpr float kNumerator[] = {0.99980999F, 0.10172044F, 0.00065486284F};
  constexpr float kDenominator[] = {1, 0.43450098F, 0.012638369F};
  const V clamped = Between(x, -5, 5);
  const V squared = Square(clamped);
  return clamped * Polynomial(squared, kNumerator) / Polynomial(squared, kDenominator);
}

HWY_INLINE V Sigmoid(V x) { return 0.5F + 0.5F * Tanh(0.5F * x); }

HWY_INLINE void Quantize(V value, float limit, Operand* to) {
  const hn::Rebind<Operand, Floats> bytes;
  const V steps = hn::MulAdd(value, Splat(kOperandSteps / limit), Splat(kOperandZero));
  hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(steps)), bytes, to);
}

// `inputs` are the previous layer's outputs; the state of earlier layers lies just below them.
HWY_INLINE void GatherOperands(const Layer* layer, const float* inputs, const float* state,
                               Operand* operands) {
  const int count = layer->inputs;
  const float limit = layer->input_limit;
  for (int i = 0; i < count; i += kLanes) {
    V sum = Read(inputs + i);
    const float* source = inputs;
    for (int back = 1; back < layer->summed; ++back) {
      source -= layer[-back].cells + count;
      sum = sum + Read(source + i);
    }
    Quantize(sum, limit, operands + i);
  }
  for (int i = 0, cells = layer->cells; i < cells; i += kLanes) {
    Quantize(Read(state + cells + i), limit, operands + count + i);
  }
}

HWY_INLINE void StepLstm(const float* gates, int units, float* cells, float* outputs) {
  for (int i = 0; i < units; i += kLanes) {
    const V kept = Sigmoid(Read(gates + units + i)) * Read(cells + i);
    const V cell = hn::MulAdd(Sigmoid(Read(gates + i)), Tanh(Read(gates + 2 * units + i)), kept);
    Write(Between(cell, -kLargestCell, kLargestCell), cells + i);
  }
  for (int i = 0; i < units; i += kLanes) {
    Write(Sigmoid(Read(gates + 3 * units + i)) * Tanh(Read(cells + i)), outputs + i);
  }
}

HWY_INLINE void Activate(const Layer& layer, const float* sums, float* state) {
  const int count = layer.outputs;
  switch (layer.type) {
    case LayerType::kLinear:
      for (int i = 0; i < count; i += kLanes) Write(Read(sums + i), state + i);
      break;
    case LayerType::kTanh:
      for (int i = 0; i < count; i += kLanes) Write(Tanh(Read(sums + i)), state + i);
      break;
    case LayerType::kLstm:
      StepLstm(sums, count, state, state + count);
      break;
  }
}

// Moves the pointers on from layer to layer.
void RunLayers(const Model& model, int streams, const float** inputs, float** states) {
  Product products[Network::kLargestBatch];
  for (const Layer& layer : model.layers()) {
    for (int s = 0; s < streams; ++s) {
      GatherOperands(&layer, inputs[s], states[s], products[s].operands);
    }
    streams == 1 ? MultiplyAtBest<1>(layer, products) : MultiplyAtBest<2>(layer, products);
    for (int s = 0; s < streams; ++s) {
      Activate(layer, products[s].sums, states[s]);
      inputs[s] = states[s] + layer.cells;
      states[s] += layer.cells + layer.outputs;
    }
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(RunLayers);

Network::Network(const Model& model) : model_(&model) {
  int floats = kVectorFloats;  // the margin of `outputs`
  for (const Layer& layer : model.layers()) floats += layer.cells + layer.outputs;
  state_.resize(floats);
}

void Network::Reset() { std::ranges::fill(state_, 0.0F); }

void Network::Run(std::span<const Step> batch) {
  QUELL_CHECK(!batch.empty() && batch.size() <= kLargestBatch);
  const Model& model = *batch.front().network->model_;
  const float* inputs[kLargestBatch];
  float* states[kLargestBatch];
  int streams = 0;
  for (const Step& step : batch) {
    QUELL_CHECK(step.network->model_ == &model && std::ssize(step.inputs) == model.inputs());
    inputs[streams] = step.inputs.data();
    states[streams++] = step.network->state_.data();
  }
  HWY_DYNAMIC_DISPATCH(RunLayers)(model, streams, inputs, states);
}

}  // namespace quell
#endif
