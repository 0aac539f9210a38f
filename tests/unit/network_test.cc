// Model files, and the kernels that run them.
#include "network/network.h"

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>

#include "network/features.h"
#include "oracle_network.h"
#include "quell/error.h"
#include "targets.h"
#include "traces.h"

namespace quell::test {
namespace {

using oracle::PlainLayer;
using Steps = std::vector<Signal>;

Signal Step(Network& network, const Signal& inputs) {
  const Network::Step step = {&network, inputs};
  Network::Run({&step, 1});
  return {network.outputs().data(), network.outputs() + network.outputs().size()};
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
    for (const Signal& inputs : steps) actual = Concat(std::move(actual), Step(network, inputs));
    worst = std::min(SdrDb(expected, actual), worst);
  });
  return worst;
}

// Any share of its blocks may be zeros.
PlainLayer RandomLayer(std::mt19937& random, PlainLayer::Header header) {
  PlainLayer layer = {
      header,
      WhiteNoise(1, static_cast<int>(header.rows), -20, random()),
      Signal(header.rows, 1 / (4000 * std::sqrt(static_cast<float>(header.columns)))),
      {}};
  const unsigned density = 1 + random() % 4;
  const unsigned pattern = random();
  for (unsigned row = 0; row < header.rows; ++row) {
    for (unsigned column = 0; column < header.columns; ++column) {
      const bool kept = ((row / 16 * 31 + column / 4) * 2654435761U + pattern) >> 30 < density;
      layer.weights.push_back(static_cast<std::int16_t>(kept ? random() % 16001 - 8000 : 0));
    }
  }
  return layer;
}

std::vector<PlainLayer> RandomLayers(std::mt19937& random, unsigned inputs) {
  const unsigned width = 64 * (1 + random() % 2);
  std::vector<PlainLayer> layers = {RandomLayer(random, {PlainLayer::kTanh, 1, width, inputs})};
  for (unsigned count = random() % 3; count > 0; --count) {
    layers.push_back(RandomLayer(random, {PlainLayer::kLstm, 1, 4 * width, 2 * width}));
  }
  const auto summed = static_cast<unsigned>(1 + random() % layers.size());
  layers.push_back(RandomLayer(random, {PlainLayer::kLinear, summed, 64, width}));
  return layers;
}

Steps RandomSteps(std::mt19937& random, int inputs) {
  Steps steps(12, Signal(inputs));
  for (Signal& step : steps) {
    for (float& input : step) input = std::uniform_real_distribution<float>(-4, 4)(random);
  }
  return steps;
}

TEST(Network, OfTheBuiltInModelIsWithin27dBOfTheUnquantisedOne) {
  std::ifstream stream(QUELL_LEARNED_MODEL, std::ios::binary);
  const std::vector<char> file(std::istreambuf_iterator<char>(stream), {});
  const auto layers = oracle::ReadLayers(std::as_bytes(std::span(file)));
  for (const int rate : {16000, 48000}) {
    const Framing framing = Framing::ForLatency(rate, 20);
    const Signal signal = EventfulSignal(1, rate);
    Periodogram periodogram(framing);
    Features features(framing);
    Steps steps;
    for (std::size_t n = 0; n + 2 * framing.length < signal.size(); n += framing.hop) {
      features.Update(periodogram.Of(&signal[n])->power, false);
      steps.emplace_back(features.inputs().begin(), features.inputs().end());
    }
    EXPECT_GT(PrecisionDb(LearnedModel(), layers, steps), 27) << rate;
  }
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
        {{PlainLayer::kLinear, 1, 64, 1024},
         Signal(64),
         Signal(64, 1e-7F),
         std::vector(std::size_t{64} * 1024, static_cast<std::int16_t>(sign * 32767))}};
    EXPECT_GT(PrecisionDb(Model(WriteLayers(layers)), layers, {Signal(1024, 4), Signal(1024, -4)}),
              29);
  }
}

TEST(Network, GivesTheSameBitsInABatchAsAlone) {
  std::mt19937 random(2);
  const Steps steps = RandomSteps(random, kNetworkInputs);
  ForEachTarget([&] {
    std::vector networks(4, Network(LearnedModel()));
    for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
      const Network::Step batch[] = {{&networks[0], steps[i]}, {&networks[1], steps[i + 1]}};
      Network::Run(batch);
      for (const int s : {0, 1}) {
        ASSERT_THAT(
            Step(networks[2 + s], steps[i + s]),
            testing::ElementsAreArray(networks[s].outputs().data(), LearnedModel().outputs()));
      }
    }
  });
}

TEST(ModelFile, ThatIsCutShortOrMalformedIsRefusedWithTheCause) {
  std::mt19937 random(3);
  const auto layers = RandomLayers(random, 32);
  const auto refusal = [](std::span<const std::byte> file) -> std::string {
    try {
      return "none, with " + std::to_string(Model(file).inputs()) + " inputs";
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
      {20, "does not fit"},     {24, "multiple of 64"}, {31, "too large"}};
  for (const auto& [position, cause] : damages) {
    auto damaged = file;
    damaged[position] ^= std::byte{8};
    EXPECT_THAT(refusal(damaged), testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace quell::test
