// A model file's network in plain double precision, with nothing quantised.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace quell::oracle {

struct PlainLayer {
  enum Type : std::uint32_t { kInput, kLinear, kTanh, kLstm };
  struct Header {
    Type type;
    std::uint32_t width;
    std::uint32_t sources = 0;
    std::uint32_t strips = 1;
    std::uint32_t span = 1;
  } header;
  std::vector<float> bias;
  std::vector<float> scale;
  std::vector<std::int16_t> weights;
};

// The layers of these headers, with weights of 0.
inline std::vector<PlainLayer> EmptyLayers(const std::vector<PlainLayer::Header>& headers) {
  std::vector<PlainLayer> layers;
  for (const auto& header : headers) {
    PlainLayer& layer = layers.emplace_back(PlainLayer{header, {}, {}, {}});
    if (header.type == PlainLayer::kInput) continue;
    const auto& source = headers[std::countr_zero(header.sources)];
    const bool lstm = header.type == PlainLayer::kLstm;
    const std::size_t rows = (lstm ? 4 : 1) * header.width;
    const std::size_t inputs = source.width * source.strips / header.strips * header.span;
    layer.bias.resize(rows);
    layer.scale.resize(rows);
    layer.weights.resize(rows * (inputs + (lstm ? header.width : 0)));
  }
  return layers;
}

inline std::vector<PlainLayer> ReadLayers(std::span<const std::byte> file) {
  const auto read = [&](auto& values) {
    for (std::byte& byte : std::as_writable_bytes(std::span(values))) {
      byte = file.front();
      file = file.subspan(1);
    }
  };
  std::uint32_t start[4];
  read(start);
  std::vector<PlainLayer::Header> headers(start[3]);
  read(headers);
  std::vector<PlainLayer> layers = EmptyLayers(headers);
  for (PlainLayer& layer : layers) {
    read(layer.bias);
    read(layer.scale);
    read(layer.weights);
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
  for (const PlainLayer& layer : layers) write(std::span(&layer.header, 1));
  for (const PlainLayer& layer : layers) {
    write(layer.bias);
    write(layer.scale);
    write(layer.weights);
  }
  return file;
}

class PlainNetwork {
 public:
  using Values = std::vector<double>;

  explicit PlainNetwork(std::vector<PlainLayer> layers) : layers_(std::move(layers)) {
    for (const PlainLayer& layer : layers_) {
      outputs_.emplace_back(layer.header.strips * layer.header.width);
    }
    cells_ = outputs_;
  }

  // From the input layers' values, one after another, to the linear layers'.
  Values Step(std::span<const float> inputs) {
    Values result;
    for (std::size_t l = 0; l < layers_.size(); ++l) {
      const auto& header = layers_[l].header;
      Values& outputs = outputs_[l];
      if (header.type == PlainLayer::kInput) {
        outputs.assign(inputs.begin(), inputs.begin() + header.width);
        inputs = inputs.subspan(header.width);
        continue;
      }
      for (std::size_t strip = 0; strip < header.strips; ++strip) RunStrip(l, strip);
      if (header.type == PlainLayer::kLinear) {
        result.insert(result.end(), outputs.begin(), outputs.end());
      }
    }
    return result;
  }

 private:
  Values Neighbourhood(const PlainLayer::Header& header, std::size_t strip) const {
    const std::size_t size = outputs_[std::countr_zero(header.sources)].size() / header.strips;
    Values padded((header.strips + header.span - 1) * size);
    for (std::size_t source = 0; source < layers_.size(); ++source) {
      if ((header.sources >> source) % 2 == 0) continue;
      for (std::size_t i = header.span / 2 * size; const double value : outputs_[source]) {
        padded[i++] += value;
      }
    }
    const auto around = std::span(padded).subspan(strip * size, header.span * size);
    return {around.begin(), around.end()};
  }

  void RunStrip(std::size_t l, std::size_t strip) {
    const auto& [header, bias, scale, weights] = layers_[l];
    const std::size_t width = header.width;
    double* outputs = &outputs_[l][strip * width];
    double* cells = &cells_[l][strip * width];
    Values x = Neighbourhood(header, strip);
    if (header.type == PlainLayer::kLstm) x.insert(x.end(), outputs, outputs + width);

    Values y(bias.size());
    for (std::size_t row = 0; row < y.size(); ++row) {
      for (std::size_t i = 0; i < x.size(); ++i) y[row] += weights[row * x.size() + i] * x[i];
      y[row] = bias[row] + scale[row] * y[row];
    }
    for (std::size_t i = 0; i < width; ++i) {
      if (header.type != PlainLayer::kLstm) {
        outputs[i] = header.type == PlainLayer::kTanh ? std::tanh(y[i]) : y[i];
        continue;
      }
      const auto gate = [&](int index) { return 1 / (1 + std::exp(-y[index * width + i])); };
      cells[i] = gate(1) * cells[i] + gate(0) * std::tanh(y[2 * width + i]);
      outputs[i] = gate(3) * std::tanh(cells[i]);
    }
  }

  std::vector<PlainLayer> layers_;
  std::vector<Values> outputs_;
  std::vector<Values> cells_;
};

}  // namespace quell::oracle
