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

// The way of one strip of one stream into and out of a layer's matrix.
struct Product {
  float* outputs;
  HWY_ALIGN_MAX Operand operands[Layer::kLargestSide];
  HWY_ALIGN_MAX float sums[Layer::kLargestSide];
};

template <int kStreams, bool kHasSdot>
HWY_NOINLINE void Multiply(const Layer& layer, Product* streams) {
  constexpr int kGroupVectors = Layer::kBlockRows / kLanes;
  const std::int8_t* weights = layer.weights.data();
  const std::uint64_t* first_columns = layer.first_columns.data();
  const float* scale = layer.scale.data();
  const float* bias = layer.bias.data();
  const int bundles = layer.bundles;

  for (int group = 0, rows = layer.rows; group < rows; group += Layer::kBlockRows) {
    Sums sums[kGroupVectors][kStreams];
    QUELL_UNROLL
    for (auto& vector : sums) {
      for (Sums& sum : vector) sum = hn::Zero(Ints());
    }
#if QUELL_X86 && !defined(QUELL_CHECKS)
#pragma GCC unroll 4  // a fifth faster for two streams; more would slow one down
#endif
    for (int bundle = 0; bundle < bundles; ++bundle) {
      const std::uint64_t firsts = *first_columns++;
      const auto column = [firsts](int block) { return (firsts >> (16 * block)) & 0xFFFF; };
      QUELL_UNROLL
      for (int s = 0; s < kStreams; ++s) {
        const Operand* x = streams[s].operands;
        const Quads quads = {x + column(0), x + column(1), x + column(2), x + column(3)};
        QUELL_UNROLL
        for (int v = 0; v < kGroupVectors; ++v) {
          sums[v][s] =
              AddBundle<kHasSdot>(sums[v][s], weights + v * kLanes * Layer::kBlockColumns, quads);
        }
      }
      weights += Layer::kBundleBlocks * Layer::kBlockWeights;
    }
    QUELL_UNROLL
    for (int v = 0; v < kGroupVectors; ++v) {
      const int row = group + v * kLanes;
      for (int s = 0; s < kStreams; ++s) {
        const V sum = hn::ConvertTo(kFloats, sums[v][s]);
        Write(hn::MulAdd(sum, Read(scale + row), Read(bias + row)), streams[s].sums + row);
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

HWY_INLINE void GatherOperands(const Layer& layer, float* state, int strip, Product& product) {
  const int count = layer.strip_inputs;
  const float limit = layer.input_limit;
  const std::span<const int> sources = layer.first_inputs;
  Operand* operands = product.operands;
  for (int part = strip - layer.span / 2; part <= strip + layer.span / 2; ++part) {
    if (part < 0 || part >= layer.strips) {
      operands = std::fill_n(operands, count, kOperandZero);
      continue;
    }
    const float* first = state + sources[0] + part * count;
    for (int i = 0; i < count; i += kLanes, operands += kLanes) {
      V sum = Read(first + i);
      for (const int other : sources.subspan(1)) sum = sum + Read(state + other + part * count + i);
      Quantize(sum, limit, operands);
    }
  }
  float* outputs = product.outputs = state + layer.first_output + strip * layer.width;
  if (layer.type != LayerType::kLstm) return;
  for (int i = 0, units = layer.width; i < units; i += kLanes) {
    Quantize(Read(outputs + i), limit, operands + i);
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

HWY_INLINE void Activate(const Layer& layer, const Product& product) {
  const int count = layer.width;
  const float* sums = product.sums;
  float* outputs = product.outputs;
  if (layer.type == LayerType::kLstm) {
    StepLstm(sums, count, outputs + layer.outputs(), outputs);
  } else if (layer.type == LayerType::kTanh) {
    for (int i = 0; i < count; i += kLanes) Write(Tanh(Read(sums + i)), outputs + i);
  } else {
    for (int i = 0; i < count; i += kLanes) Write(Read(sums + i), outputs + i);
  }
}

// Strips and streams go through a layer two at a time, which reads its weights half as often.
void RunLayers(const Model& model, std::span<float* const> states) {
  Product products[2];
  for (const Layer& layer : model.layers()) {
    if (layer.type == LayerType::kInput) continue;
    int gathered = 0;
    for (float* state : states) {
      for (int strip = 0; strip < layer.strips; ++strip) {
        GatherOperands(layer, state, strip, products[gathered++]);
        if (gathered < 2 && (strip + 1 < layer.strips || state != states.back())) continue;
        gathered == 1 ? MultiplyAtBest<1>(layer, products) : MultiplyAtBest<2>(layer, products);
        while (gathered > 0) Activate(layer, products[--gathered]);
      }
    }
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(RunLayers);

// A row may be read for a vector past its end.
Network::Network(const Model& model) : model_(&model), state_(model.state_size() + kVectorFloats) {}

void Network::Reset() { std::ranges::fill(state_, 0.0F); }

void Network::SetInput(int index, std::span<const float> values) {
  const Layer& layer = model_->input(index);
  QUELL_CHECK(std::ssize(values) == layer.outputs());
  std::ranges::copy(values, &state_[layer.first_output]);
}

void Network::Step(std::span<Network* const> batch) {
  QUELL_CHECK(!batch.empty() && batch.size() <= kLargestBatch);
  const Model& model = *batch.front()->model_;
  float* states[kLargestBatch];
  for (int stream = 0; Network * network : batch) {
    QUELL_CHECK(network->model_ == &model);
    states[stream++] = network->state_.data();
  }
  HWY_DYNAMIC_DISPATCH(RunLayers)(model, {states, batch.size()});
}

}  // namespace quell
#endif
