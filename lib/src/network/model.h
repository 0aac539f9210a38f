// A model file is little-endian, and lib/training/model_file.py writes it:
//
//   "QUELLNET"   uint32 version (1)   uint32 layers
//   per layer:   uint32 type, summed, rows, columns
//                float bias[rows]   float scale[rows]   int16 weights[rows][columns]
//
// A layer's input is the sum of the outputs of the `summed` layers before it; the first layer's is
// the model's input. It computes bias + scale * (weights . input), and then what its type says.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "simd/rows.h"

namespace quell {

enum class LayerType : std::uint32_t {
  kLinear,  // only as the last layer
  kTanh,
  // The columns weigh the input and then the layer's own last output. The rows are four gates:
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
// A tile is four groups of 16 rows, which are summed side by side to hide the latency.
struct Layer {
  static constexpr int kBlockRows = 16;
  static constexpr int kBlockColumns = 4;
  static constexpr int kBundleBlocks = 4;
  static constexpr int kTileGroups = 4;
  static constexpr int kTileRows = kTileGroups * kBlockRows;
  static constexpr int kBlockWeights = kBlockRows * kBlockColumns;
  static constexpr int kLargestSide = 1024;

  LayerType type;
  int summed;
  int rows;
  int columns;
  int inputs;
  int outputs;
  int cells;          // 0 unless it is an LSTM
  float input_limit;  // the operand's full scale
  int bundles;        // per group of rows
  // Both are in the order tile, bundle, group, block. A block's weights are row after row.
  AlignedVector<std::int8_t> weights;
  std::vector<std::uint16_t> first_columns;
  AlignedVector<float> scale;  // from an integer sum to the true one
  AlignedVector<float> bias;
};

class Model {
 public:
  static constexpr float kInputLimit = 4;

  // Quantises and packs a model file. Throws `Error` if it is not a valid one.
  explicit Model(std::span<const std::byte> file);

  std::span<const Layer> layers() const { return layers_; }
  int inputs() const { return layers_.front().inputs; }
  int outputs() const { return layers_.back().outputs; }

 private:
  std::vector<Layer> layers_;
};

// Built in. The first call loads it for the process.
const Model& LearnedModel();

}  // namespace quell
