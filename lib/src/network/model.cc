#include "network/model.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "quell/error.h"

namespace quell {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

constexpr std::string_view kMagic = "QUELLNET";
constexpr std::uint32_t kVersion = 1;
constexpr const char* kTooLarge = "has a layer that is too large";
// The most that the positive weights, or the negative ones, of a bundle's 16-bit sum may add up to:
// 255 * 128 fits, and rounding eight weights adds at most 4.
constexpr float kLargestWeightSum = 124;

void Require(bool condition, const char* fault) {
  if (!condition) throw Error(Status::kBadFormat, std::string("the model file ") + fault);
}

template <typename Value>
std::vector<Value> Take(std::span<const std::byte>& file, std::size_t count) {
  Require(file.size() >= count * sizeof(Value), "is cut short");
  std::vector<Value> values(count);
  std::memcpy(values.data(), file.data(), count * sizeof(Value));
  file = file.subspan(count * sizeof(Value));
  return values;
}

void Connect(Layer& layer, std::uint32_t sources, std::span<const Layer> before) {
  const char* const misfit = "has a layer that does not fit its sources";
  Require(sources != 0 && std::cmp_less_equal(std::bit_width(sources), before.size()), misfit);
  const int inputs = before[std::countr_zero(sources)].outputs();
  for (; sources != 0; sources &= sources - 1) {
    const Layer& source = before[std::countr_zero(sources)];
    Require(source.outputs() == inputs && source.type != LayerType::kLinear, misfit);
    layer.first_inputs.push_back(source.first_output);
    layer.input_limit += source.type == LayerType::kInput ? Model::kInputLimit : 1;
  }
  Require(inputs % (layer.strips * kVectorFloats) == 0 && layer.span % 2 == 1, misfit);

  const bool recurrent = layer.type == LayerType::kLstm;
  layer.strip_inputs = inputs / layer.strips;
  layer.rows = (recurrent ? 4 : 1) * layer.width;
  layer.columns = layer.span * layer.strip_inputs + (recurrent ? layer.width : 0);
  Require(std::max(layer.rows, layer.columns) <= Layer::kLargestSide, kTooLarge);
}

Layer ReadHeader(std::span<const std::byte>& file, std::span<const Layer> before) {
  const auto header = Take<std::uint32_t>(file, 5);
  Require(header[0] <= static_cast<std::uint32_t>(LayerType::kLstm), "has an unknown layer type");
  Require(std::max({header[1], header[3], header[4]}) <= Layer::kLargestSide, kTooLarge);
  Layer layer{};
  layer.type = static_cast<LayerType>(header[0]);
  layer.width = static_cast<int>(header[1]);
  layer.strips = static_cast<int>(header[3]);
  layer.span = static_cast<int>(header[4]);
  Require(layer.outputs() > 0 && layer.width % kVectorFloats == 0,
          "has a layer that is empty, or whose width is no multiple of 16");
  Require(layer.outputs() <= Layer::kLargestSide, kTooLarge);
  if (layer.type != LayerType::kInput) Connect(layer, header[2], before);
  return layer;
}

// Per group of rows, the first column of each block that holds a weight.
std::vector<std::vector<int>> FindBlocks(const Layer& layer, std::span<const std::int16_t> plain) {
  std::vector<std::vector<int>> groups(layer.rows / Layer::kBlockRows);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    std::array<std::int16_t, Layer::kLargestSide> any{};
    for (int row = 0; row < Layer::kBlockRows; ++row) {
      const std::int16_t* weights = &plain[(group * Layer::kBlockRows + row) * layer.columns];
      for (int column = 0; column < layer.columns; ++column) any[column] |= weights[column];
    }
    for (int column = 0; column < layer.columns; column += Layer::kBlockColumns) {
      if (std::count(&any[column], &any[column] + Layer::kBlockColumns, 0) < Layer::kBlockColumns) {
        groups[group].push_back(column);
      }
    }
  }
  return groups;
}

// The largest of the sums that `kLargestWeightSum` bounds. Each takes two columns of every block.
int LargestSum(const std::int16_t* row, std::span<const int> blocks) {
  int largest = 1;
  for (std::size_t first = 0; first < blocks.size(); first += Layer::kBundleBlocks) {
    for (const int half : {0, 2}) {
      int sum = 0;
      int magnitude = 0;
      for (std::size_t b = first; b < std::min(first + Layer::kBundleBlocks, blocks.size()); ++b) {
        const std::int16_t* pair = row + blocks[b] + half;
        sum += pair[0] + pair[1];
        magnitude += std::abs(pair[0]) + std::abs(pair[1]);
      }
      largest = std::max(largest, (magnitude + std::abs(sum)) / 2);
    }
  }
  return largest;
}

void ReadWeights(std::span<const std::byte>& file, Layer& layer) {
  const auto bias = Take<float>(file, layer.rows);
  const auto scale = Take<float>(file, layer.rows);
  const auto plain = Take<std::int16_t>(file, layer.rows * layer.columns);
  const auto groups = FindBlocks(layer, plain);

  const auto most_blocks = std::ssize(*std::ranges::max_element(groups, {}, std::ranges::size));
  layer.bundles = static_cast<int>((most_blocks + Layer::kBundleBlocks - 1) / Layer::kBundleBlocks);
  layer.first_columns.resize(groups.size() * layer.bundles);
  layer.weights.resize(layer.first_columns.size() * Layer::kBundleBlocks * Layer::kBlockWeights);

  for (int row = 0; row < layer.rows; ++row) {
    Require(std::isfinite(bias[row] + scale[row]), "has a weight that is not finite");
    const int group = row / Layer::kBlockRows;
    const std::int16_t* weights = &plain[row * layer.columns];
    const float steps = kLargestWeightSum / static_cast<float>(LargestSum(weights, groups[group]));
    int sum = 0;
    for (int next = group * layer.bundles * Layer::kBundleBlocks;
         const int column : groups[group]) {
      const int index = next++;
      layer.first_columns[index / Layer::kBundleBlocks] |= static_cast<std::uint64_t>(column)
                                                           << (16 * (index % Layer::kBundleBlocks));
      std::int8_t* packed = &layer.weights[index * Layer::kBlockWeights +
                                           row % Layer::kBlockRows * Layer::kBlockColumns];
      for (int i = 0; i < Layer::kBlockColumns; ++i) {
        // Made positive, so that the conversion rounds down.
        const int rounded = static_cast<int>(steps * weights[column + i] + 128.5F) - 128;
        packed[i] = static_cast<std::int8_t>(rounded);
        sum += rounded;
      }
    }
    layer.scale.push_back(scale[row] / steps * layer.input_limit / kOperandSteps);
    layer.bias.push_back(bias[row] - layer.scale.back() * static_cast<float>(kOperandZero * sum));
  }
}

}  // namespace

Model::Model(std::span<const std::byte> file) {
  Require(std::ranges::equal(Take<char>(file, kMagic.size()), kMagic), "is not a Quell model");
  const auto header = Take<std::uint32_t>(file, 2);
  Require(header[0] == kVersion, "has an unknown version");
  for (int index = 0; std::cmp_less(index, header[1]); ++index) {
    Layer layer = ReadHeader(file, layers_);
    layer.first_output = state_size_;
    state_size_ += (layer.type == LayerType::kLstm ? 2 : 1) * layer.outputs();
    if (layer.type == LayerType::kInput) inputs_.push_back(index);
    if (layer.type == LayerType::kLinear) outputs_.push_back(index);
    layers_.push_back(std::move(layer));
  }
  for (Layer& layer : layers_) {
    if (layer.type != LayerType::kInput) ReadWeights(file, layer);
  }
  Require(!layers_.empty() && file.empty(), "does not have the size that it states");
}

}  // namespace quell
