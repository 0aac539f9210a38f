#include "estimators/learned/network.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimators/learned/network.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

using Ints = hn::RebindToSigned<Floats>;
using Sums = hn::Vec<Ints>;

constexpr float kLargestCell = 50;

// Dot products of `kLanes` rows with the activations, four inputs at a time.
#if HWY_TARGET == HWY_SCALAR
struct Accumulator {  // one lane cannot hold a pair
  HWY_INLINE void Add(const std::int16_t* words, const std::int16_t* in) {
    for (int i = 0; i < 2; ++i)
      sum += words[i] * in[i] + static_cast<std::int8_t>(words[i]) * 256 * in[i + 2];
  }
  HWY_INLINE Sums Result() const { return hn::Set(Ints(), sum); }

  std::int32_t sum = 0;
};
#else
struct Accumulator {
  using Pairs = hn::Repartition<std::int16_t, Ints>;

  // An implicit constructor would not be compiled for the target.
  HWY_INLINE Accumulator() : sum(hn::Zero(Ints())), rest(sum) {}

  HWY_INLINE void Add(const std::int16_t* words, const std::int16_t* in) {
    const auto weights = hn::Load(Pairs(), words);
    AddPair(weights, in);
    AddPair(hn::ShiftLeft<8>(weights), in + 2);
  }
  HWY_INLINE void AddPair(hn::Vec<Pairs> weights, const std::int16_t* in) {
    std::int32_t pair = 0;
    hwy::CopyBytes<sizeof pair>(in, &pair);
    sum = hn::ReorderWidenMulAccumulate(Ints(), weights,
                                        hn::BitCast(Pairs(), hn::Set(Ints(), pair)), sum, rest);
  }
  HWY_INLINE Sums Result() const { return hn::RearrangeToOddPlusEven(sum, rest); }

  Sums sum;
  Sums rest;
};
#endif

template <int kInputs, int kOutputs>
HWY_NOINLINE void Multiply(const DenseLayer<kInputs, kOutputs>& layer, const std::int16_t* in,
                           float* out) {
  constexpr int kBlockRows = DenseLayer<kInputs, kOutputs>::kBlockRows;
  constexpr int kVectors = 8;  // enough to hide the latency, few enough for AVX2's registers
  for (int first = 0; first < kOutputs; first += kVectors * kLanes) {
    const auto& block = layer.words[first / kBlockRows];
    Accumulator rows[kVectors];
    for (int quad = 0; quad < kInputs / 4; ++quad) {
      const auto* words = block[quad] + first % kBlockRows;
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) rows[i].Add(words[i * kLanes], in + 4 * quad);
    }
#pragma GCC unroll 8
    for (int i = 0; i < kVectors; ++i) {
      const int row = first + i * kLanes;
      const V sum = hn::ConvertTo(kFloats, rows[i].Result());
      Write(hn::MulAdd(sum, Read(layer.scale + row), Read(layer.bias + row)), out + row);
    }
  }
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

HWY_INLINE void WriteActivation(V value, std::int16_t* to) {
  const hn::Rebind<std::int16_t, Floats> shorts;
  hn::Store(hn::DemoteTo(shorts, hn::NearestInt(kActivationScale * value)), shorts, to);
}

void RunNetwork(const Weights& weights, const float* inputs, NetworkState& state) {
  HWY_ALIGN_MAX std::int16_t operand[std::max(kNetworkInputs, kHidden)];
  HWY_ALIGN_MAX float gates[4 * kHidden];
  HWY_ALIGN_MAX float total[kHidden] = {};
  std::int16_t* activations = state.activations.data();

  for (int i = 0; i < kNetworkInputs; i += kLanes) WriteActivation(Read(inputs + i), operand + i);
  Multiply(weights.input, operand, gates);
  for (int i = 0; i < kHidden; i += kLanes) WriteActivation(Tanh(Read(gates + i)), activations + i);

  float* cells = state.cells.data();
  for (const auto& layer : weights.recurrent) {
    Multiply(layer, activations, gates);
    activations += kHidden;
    for (int i = 0; i < kHidden; i += kLanes) {
      const V kept = Sigmoid(Read(gates + kHidden + i)) * Read(cells + i);
      const V cell =
          hn::MulAdd(Sigmoid(Read(gates + i)), Tanh(Read(gates + 2 * kHidden + i)), kept);
      // A cell that never forgets would otherwise grow for as long as the stream lasts.
      Write(Between(cell, -kLargestCell, kLargestCell), cells + i);
    }
    for (int i = 0; i < kHidden; i += kLanes) {
      const V output = Sigmoid(Read(gates + 3 * kHidden + i)) * Tanh(Read(cells + i));
      WriteActivation(output, activations + i);
      Write(Read(total + i) + output, total + i);
    }
    cells += kHidden;
  }

  for (int i = 0; i < kHidden; i += kLanes) WriteActivation(Read(total + i), operand + i);
  Multiply(weights.output, operand, state.outputs.data());
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(RunNetwork);

void RunNetwork(const Weights& weights, const float* inputs, NetworkState& state) {
  HWY_DYNAMIC_DISPATCH(RunNetwork)(weights, inputs, state);
}

}  // namespace quell
#endif
