// Model files, and the kernels that run them.
#include "network/network.h"

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>

#include "network/fine_features.h"
#include "oracle_network.h"
#include "quell/error.h"
#include "targets.h"
#include "traces.h"

namespace quell::test {
namespace {

using oracle::PlainLayer;
using Steps = std::vector<Signal>;

// A step's inputs and outputs are those of each layer, one after another.
void SetInputs(const Model& model, Network& network, std::span<const float> inputs) {
  for (int index = 0; !inputs.empty(); ++index) {
    network.SetInput(index, inputs.first(model.input(index).width));
    inputs = inputs.subspan(model.input(index).width);
  }
}

Signal Outputs(const Model& model, const Network& network) {
  Signal outputs;
  for (int index = 0; const Layer& layer : model.layers()) {
    if (layer.type != LayerType::kLinear) continue;
    std::copy_n(network.output(index++).data(), layer.outputs(), std::back_inserter(outputs));
  }
  return outputs;
}

Signal Step(const Model& model, Network& network, const Signal& inputs) {
  SetInputs(model, network, inputs);
  Network::Step(std::array{&network});
  return Outputs(model, network);
}

// How far the error of the outputs lies under the outputs, on the worst target.
double PrecisionDb(const Model& model, const std::vector<PlainLayer>& layers, const Steps& steps) {
  oracle::PlainNetwork plain(layers);
  Signal expected;
  for (const Signal& inputs : steps)
    std::ranges::copy(plain.Step(inputs), std::back_inserter(expected));
  double worst = 200;
  ForEachTarget([&] {
    Network network(model);
    Signal actual;
    for (const Signal& inputs : steps)
      actual = Concat(std::move(actual), Step(model, network, inputs));
    worst = std::min(SdrDb(expected, actual), worst);
  });
  return worst;
}

// Any share of its blocks may be zeros.
void Randomize(std::mt19937& random, PlainLayer& layer) {
  const unsigned rows = layer.bias.size();
  const unsigned columns = layer.weights.size() / rows;
  layer.bias = WhiteNoise(1, static_cast<int>(rows), -20, random());
  layer.scale.assign(rows, 1 / (4000 * std::sqrt(static_cast<float>(columns))));
  const unsigned density = 1 + random() % 4;
  const unsigned pattern = random();
  for (unsigned i = 0; std::int16_t & weight : layer.weights) {
    const unsigned block = i / columns / 16 * 31 + i % columns / 4;
    const bool kept = (block * 2654435761U + pattern) >> 30 < density;
    weight = static_cast<std::int16_t>(kept ? random() % 16001 - 8000 : 0);
    ++i;
  }
}

// Each hidden layer has 192 outputs, in one strip or three, and reads some of those before it.
std::vector<PlainLayer> RandomLayers(std::mt19937& random, unsigned inputs) {
  std::vector<PlainLayer::Header> headers = {{PlainLayer::kInput, inputs},
                                             {PlainLayer::kTanh, 192, 1}};
  const auto add = [&](PlainLayer::Type type) {
    const unsigned sources =
        (1U << (headers.size() - 1)) | (random() % (1U << headers.size()) & ~1U);
    const unsigned strips = random() % 2 == 0 ? 1 : 3;
    headers.push_back({type, 192 / strips, sources, strips, random() % 2 == 0 ? 1 : strips});
  };
  for (unsigned count = random() % 3; count > 0; --count) {
    add(random() % 3 == 0 ? PlainLayer::kTanh : PlainLayer::kLstm);
  }
  add(PlainLayer::kLinear);
  auto layers = oracle::EmptyLayers(headers);
  for (PlainLayer& layer : std::span(layers).subspan(1)) Randomize(random, layer);
  return layers;
}

Steps RandomSteps(std::mt19937& random, int inputs) {
  Steps steps(12, Signal(inputs));
  for (Signal& step : steps) {
    for (float& input : step) input = std::uniform_real_distribution<float>(-4, 4)(random);
  }
  return steps;
}

std::vector<PlainLayer> BuiltInLayers(const std::string& name) {
  std::ifstream stream(QUELL_MODELS "/" + name + ".model", std::ios::binary);
  const std::vector<char> file(std::istreambuf_iterator<char>(stream), {});
  return oracle::ReadLayers(std::as_bytes(std::span(file)));
}

Steps EventfulSteps(int rate, bool fine) {
  const Framing framing = Framing::ForLatency(rate, 20);
  const Signal signal = EventfulSignal(1, rate);
  Periodogram periodogram(framing);
  Features features(framing);
  FineFeatures fine_features(framing);
  Steps steps;
  for (std::size_t n = 0; n + 2 * framing.length < signal.size(); n += framing.hop) {
    const Spectrum& spectrum = *periodogram.Of(&signal[n]);
    features.Update(spectrum.power, false);
    fine_features.Update(spectrum.real, spectrum.imag, features);
    Signal& step = steps.emplace_back(features.inputs().begin(), features.inputs().end());
    if (fine) std::ranges::copy(fine_features.inputs(), std::back_inserter(step));
  }
  return steps;
}

TEST(Network, OfEachBuiltInModelIsCloseToTheUnquantisedOne) {
  for (const int rate : {16000, 48000}) {
    EXPECT_GT(PrecisionDb(LearnedModel(), BuiltInLayers("learned"), EventfulSteps(rate, false)), 26)
        << rate;
  }
  Steps steps = EventfulSteps(48000, true);
  steps.resize(60);
  EXPECT_GT(PrecisionDb(DeepModel(), BuiltInLayers("deep"), steps), 27);
}

TEST(Network, OfAnyShapeAndSparsityFollowsItsFile) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const int inputs = 16 * (1 + trial % 5);
    const auto layers = RandomLayers(random, inputs);
    EXPECT_GT(PrecisionDb(Model(WriteLayers(layers)), layers, RandomSteps(random, inputs)), 28)
        << trial;
  }
}

TEST(Network, DoesNotOverflowWhereAllWeightsAndInputsAreAtFullScale) {
  for (const int sign : {1, -1}) {
    const std::vector<PlainLayer> layers = {
        {{PlainLayer::kInput, 1024}, {}, {}, {}},
        {{PlainLayer::kLinear, 64, 1},
         Signal(64),
         Signal(64, 1e-7F),
         std::vector(std::size_t{64} * 1024, static_cast<std::int16_t>(sign * 32767))}};
    EXPECT_GT(PrecisionDb(Model(WriteLayers(layers)), layers, {Signal(1024, 4), Signal(1024, -4)}),
              29);
  }
}

TEST(Network, GivesTheSameBitsInABatchAsAlone) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 4; ++trial) {
    const Model model(WriteLayers(RandomLayers(random, 32)));
    const Steps steps = RandomSteps(random, 32);
    ForEachTarget([&] {
      std::vector networks(4, Network(model));
      for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
        for (const int s : {0, 1}) SetInputs(model, networks[s], steps[i + s]);
        Network::Step(std::array{&networks[0], &networks[1]});
        for (const int s : {0, 1}) {
          ASSERT_EQ(Step(model, networks[2 + s], steps[i + s]), Outputs(model, networks[s]));
        }
      }
    });
  }
}

TEST(ModelFile, ThatIsCutShortOrMalformedIsRefusedWithTheCause) {
  std::mt19937 random(3);
  const auto layers = RandomLayers(random, 32);
  const auto refusal = [](std::span<const std::byte> file) -> std::string {
    try {
      return "none, with " + std::to_string(Model(file).layers().size()) + " layers";
    } catch (const Error& error) {
      return error.what();
    }
  };
  const auto file = WriteLayers(layers);
  for (int trial = 0; trial < 20; ++trial) {
    EXPECT_THAT(refusal(std::span(file).first(random() % file.size())),
                testing::HasSubstr("cut short"));
  }
  const std::pair<std::size_t, const char*> damages[] = {
      {0, "not a Quell model"}, {8, "version"},         {16, "layer type"},
      {44, "does not fit"},     {20, "multiple of 16"}, {23, "too large"}};
  for (const auto& [position, cause] : damages) {
    auto damaged = file;
    damaged[position] ^= std::byte{8};
    EXPECT_THAT(refusal(damaged), testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace quell::test
