// A model file's network in plain double precision, with nothing quantised.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace quell::oracle {

struct PlainLayer {
  enum Type : std::uint32_t { kLinear, kTanh, kLstm };
  struct Header {
    Type type;
    std::uint32_t summed;
    std::uint32_t rows;
    std::uint32_t columns;
  } header;
  std::vector<float> bias;
  std::vector<float> scale;
  std::vector<std::int16_t> weights;
};

inline std::vector<PlainLayer> ReadLayers(std::span<const std::byte> file) {
  file = file.subspan(16);
  const auto read = [&](void* to, std::size_t bytes) {
    std::memcpy(to, file.data(), bytes);
    file = file.subspan(bytes);
  };
  std::vector<PlainLayer> layers;
  while (!file.empty()) {
    auto& [header, bias, scale, weights] = layers.emplace_back();
    read(&header, sizeof header);
    bias.resize(header.rows);
    scale.resize(header.rows);
    weights.resize(std::size_t{header.rows} * header.columns);
    read(bias.data(), 4 * bias.size());
    read(scale.data(), 4 * scale.size());
    read(weights.data(), 2 * weights.size());
  }
  return layers;
}

inline std::vector<std::byte> WriteLayers(const std::vector<PlainLayer>& layers) {
  std::vector<std::byte> file;
  const auto write = [&](const auto& values) {
    for (const std::byte byte : std::as_bytes(std::span(values))) file.push_back(byte);
  };
  write(std::span("QUELLNET", 8));
  write(std::vector{1U, static_cast<unsigned>(layers.size())});
  for (const PlainLayer& layer : layers) {
    write(std::span(&layer.header, 1));
    write(layer.bias);
    write(layer.scale);
    write(layer.weights);
  }
  return file;
}

class PlainNetwork {
 public:
  explicit PlainNetwork(std::vector<PlainLayer> layers)
      : layers_(std::move(layers)), outputs_(layers_.size()), cells_(layers_.size()) {}

  const std::vector<double>& Step(std::span<const float> inputs) {
    for (std::size_t l = 0; l < layers_.size(); ++l) {
      const auto& [header, bias, scale, weights] = layers_[l];
      std::vector<double> x(inputs.begin(), inputs.end());
      if (l > 0) x.assign(outputs_[l - 1].size(), 0);
      for (std::size_t back = 1; l > 0 && back <= header.summed; ++back) {
        for (std::size_t i = 0; i < x.size(); ++i) x[i] += outputs_[l - back][i];
      }
      if (header.type == PlainLayer::kLstm)
        x.insert(x.end(), outputs_[l].begin(), outputs_[l].end());
      x.resize(header.columns);

      std::vector<double> y(header.rows);
      for (std::size_t row = 0; row < y.size(); ++row) {
        for (std::size_t i = 0; i < x.size(); ++i) y[row] += weights[row * x.size() + i] * x[i];
        y[row] = bias[row] + scale[row] * y[row];
        if (header.type == PlainLayer::kTanh) y[row] = std::tanh(y[row]);
      }
      outputs_[l] = header.type == PlainLayer::kLstm ? Lstm(y, cells_[l]) : y;
    }
    return outputs_.back();
  }

 private:
  static std::vector<double> Lstm(const std::vector<double>& gates, std::vector<double>& cells) {
    const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
    const std::size_t units = gates.size() / 4;
    cells.resize(units);
    std::vector<double> outputs(units);
    for (std::size_t i = 0; i < units; ++i) {
      cells[i] = sigmoid(gates[units + i]) * cells[i] +
                 sigmoid(gates[i]) * std::tanh(gates[2 * units + i]);
      outputs[i] = sigmoid(gates[3 * units + i]) * std::tanh(cells[i]);
    }
    return outputs;
  }

  std::vector<PlainLayer> layers_;
  std::vector<std::vector<double>> outputs_;
  std::vector<std::vector<double>> cells_;
};

}  // namespace quell::oracle
