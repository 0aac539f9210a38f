// A model file is little-endian, and lib/training/model_file.py writes it:
//
//   "QUELLNET"   uint32 version (1)   uint32 layers
//   per layer:   uint32 type, width, sources, strips, span
//   then per layer that is no input:
//                float bias[rows]   float scale[rows]   int16 weights[rows][columns]
//
// A layer reads the sum of the outputs of its sources: bit i stands for layer i. That sum is cut
// into `strips` equal parts. For each, the layer takes the `span` parts around it, with zeros past
// the ends; computes bias + scale * (weights . those); and makes `width` outputs of that as its
// type says.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "simd/rows.h"

namespace quell {

enum class LayerType : std::uint32_t {
  kInput,   // `width` of the model's inputs
  kLinear,  // outputs of the model, which no layer reads
  kTanh,
  // The columns weigh the input and then the strip's own last output. The rows are four gates:
  // input, forget, cell and output.
  kLstm,
};

// Operands are 8-bit. x86 multiplies unsigned bytes by signed ones, so there they have an offset.
#if defined(__x86_64__) || defined(__i386__)
using Operand = std::uint8_t;
#else
using Operand = std::int8_t;
#endif
inline constexpr int kOperandZero = std::is_signed_v<Operand> ? 0 : 128;
inline constexpr float kOperandSteps = 127;

// A layer as the kernel reads it. The matrix is cut into blocks of 16 rows by 4 columns, and blocks
// of zeros are left out. A bundle is four blocks of the same rows, which are summed in 16 bits.
struct Layer {
  static constexpr int kBlockRows = 16;
  static constexpr int kBlockColumns = 4;
  static constexpr int kBundleBlocks = 4;
  static constexpr int kBlockWeights = kBlockRows * kBlockColumns;
  static constexpr int kLargestSide = 1024;

  LayerType type;
  int width;
  int strips;
  int span;
  int rows;
  int columns;
  int strip_inputs;
  // Where values lie in a stream's state. An LSTM's cells follow its outputs.
  int first_output;
  std::vector<int> first_inputs;  // of each source
  float input_limit;              // the operand's full scale
  int bundles;                    // per group of rows
  // In the order group, bundle, block, row, column.
  AlignedVector<std::int8_t> weights;
  // Per bundle, 16 bits for each block, so that one load brings them all.
  std::vector<std::uint64_t> first_columns;
  AlignedVector<float> scale;  // from an integer sum to the true one
  AlignedVector<float> bias;

  int outputs() const { return strips * width; }
};

class Model {
 public:
  static constexpr float kInputLimit = 4;

  // Quantises and packs a model file. Throws `Error` if it is not a valid one.
  explicit Model(std::span<const std::byte> file);

  std::span<const Layer> layers() const { return layers_; }
  // The layers of these two types, in order.
  const Layer& input(int index) const { return layers_[inputs_[index]]; }
  const Layer& output(int index) const { return layers_[outputs_[index]]; }
  int state_size() const { return state_size_; }

 private:
  std::vector<Layer> layers_;
  std::vector<int> inputs_;
  std::vector<int> outputs_;
  int state_size_ = 0;
};

// Built in. The first call loads each for the process.
const Model& LearnedModel();
const Model& DeepModel();

}  // namespace quell
