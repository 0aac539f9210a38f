#include "network/model.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <string_view>

#include "quell/error.h"

namespace quell {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

constexpr std::string_view kMagic = "QUELLNET";
constexpr std::uint32_t kVersion = 1;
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

Layer ReadHeader(std::span<const std::byte>& file, std::span<const Layer> before) {
  const auto header = Take<std::uint32_t>(file, 4);
  Require(header[0] <= static_cast<std::uint32_t>(LayerType::kLstm), "has an unknown layer type");
  Require(std::ranges::max(header) <= Layer::kLargestSide, "has a layer that is too large");
  Layer layer{};
  layer.type = static_cast<LayerType>(header[0]);
  layer.summed = static_cast<int>(header[1]);
  layer.rows = static_cast<int>(header[2]);
  layer.columns = static_cast<int>(header[3]);
  const bool recurrent = layer.type == LayerType::kLstm;
  layer.outputs = recurrent ? layer.rows / 4 : layer.rows;
  layer.cells = recurrent ? layer.outputs : 0;
  layer.inputs = layer.columns - layer.cells;
  layer.input_limit = before.empty() ? Model::kInputLimit : static_cast<float>(layer.summed);

  Require(layer.rows > 0 && layer.rows % Layer::kTileRows == 0 && layer.inputs > 0 &&
              layer.inputs % kVectorFloats == 0,
          "has a layer whose rows are no multiple of 64, or whose inputs are none of 16");
  const auto feeds = [&](const Layer& source) {
    return source.outputs == layer.inputs && source.type != LayerType::kLinear;
  };
  Require(layer.summed > 0 && header[1] <= std::max<std::size_t>(before.size(), 1) &&
              (before.empty() || std::ranges::all_of(before.last(layer.summed), feeds)),
          "has a layer that does not fit those before it");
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

// Where a block lies among the packed ones.
std::size_t PackedIndex(const Layer& layer, int group, int block) {
  const int tile = group / Layer::kTileGroups;
  const int bundle = tile * layer.bundles + block / Layer::kBundleBlocks;
  return (bundle * Layer::kTileGroups + group % Layer::kTileGroups) * Layer::kBundleBlocks +
         block % Layer::kBundleBlocks;
}

void ReadWeights(std::span<const std::byte>& file, Layer& layer) {
  const auto bias = Take<float>(file, layer.rows);
  const auto scale = Take<float>(file, layer.rows);
  const auto plain = Take<std::int16_t>(file, layer.rows * layer.columns);
  const auto groups = FindBlocks(layer, plain);

  const auto most_blocks = std::ssize(*std::ranges::max_element(groups, {}, std::ranges::size));
  layer.bundles = static_cast<int>((most_blocks + Layer::kBundleBlocks - 1) / Layer::kBundleBlocks);
  layer.first_columns.resize(groups.size() * layer.bundles * Layer::kBundleBlocks);
  layer.weights.resize(layer.first_columns.size() * Layer::kBlockWeights);

  for (int row = 0; row < layer.rows; ++row) {
    Require(std::isfinite(bias[row] + scale[row]), "has a weight that is not finite");
    const int group = row / Layer::kBlockRows;
    const std::int16_t* weights = &plain[row * layer.columns];
    const float steps = kLargestWeightSum / static_cast<float>(LargestSum(weights, groups[group]));
    int sum = 0;
    for (int block = 0; const int column : groups[group]) {
      const std::size_t index = PackedIndex(layer, group, block++);
      layer.first_columns[index] = static_cast<std::uint16_t>(column);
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
  while (layers_.size() < header[1]) {
    layers_.push_back(ReadHeader(file, layers_));
    ReadWeights(file, layers_.back());
  }
  Require(!layers_.empty() && file.empty(), "does not have the size that it states");
}

}  // namespace quell
