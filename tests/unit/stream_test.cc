// What the suppressor does with samples, whatever they sound like.
#include <gmock/gmock.h>

#include <cstring>
#include <limits>

#include "streams.h"
#include "targets.h"

namespace quell::test {
namespace {

constexpr int kRates[] = {8000, 11025, 16000, 22050, 44100, 48000, 96000, 192000};

Signal Noisy(double seconds, int rate, unsigned seed = 1) {
  return Add(WhiteNoise(seconds, rate, -35, seed), Speech(seconds, rate, -22, seed));
}

template <typename Integer>
std::vector<Integer> Quantized(const Signal& signal) {
  const double scale = -static_cast<double>(std::numeric_limits<Integer>::min());
  std::vector<Integer> samples;
  for (const float sample : signal) {
    samples.push_back(
        static_cast<Integer>(std::clamp(std::nearbyint(sample * scale), -scale, scale - 1)));
  }
  return samples;
}

std::vector<Int24> Packed(const std::vector<std::int16_t>& pcm) {
  std::vector<Int24> samples(pcm.size());
  std::ranges::transform(pcm, samples.begin(), [](int sample) {
    return Int24{{0, static_cast<std::uint8_t>(sample), static_cast<std::uint8_t>(sample >> 8)}};
  });
  return samples;
}

void ExpectNear24(const std::vector<Int24>& samples, const Signal& expected) {
  for (std::size_t n = 0; n < expected.size(); ++n) {
    const auto& [low, middle, high] = samples.at(n).bytes;
    const int value = static_cast<std::int8_t>(high) * 65536 + middle * 256 + low;
    ASSERT_NEAR(value, std::clamp(expected[n] * 0x1p23, -0x1p23, 0x1p23 - 1), 0.5) << n;
  }
}

// NaN if any sample is.
float Peak(const Signal& signal) {
  float peak = 0;
  for (const float sample : signal) {
    if (std::isnan(sample)) return sample;
    peak = std::max(peak, std::abs(sample));
  }
  return peak;
}

TEST(Stream, OutputDoesNotDependOnBlockSizes) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 24; ++trial) {
    const int rate = kRates[trial % 6];
    const int channels = std::array{1, 2, 3, 4, 12}[trial % 5];
    const Settings settings = RandomSettings(random);
    const Signal input =
        Slice(WhiteNoise(0.4 * channels, rate, -30), channels, 0, Samples(0.3, rate));
    Suppressor suppressor(settings);
    suppressor.Configure({rate, channels});
    Signal output = input;
    for (std::size_t done = 0, total = input.size() / channels; done < total;) {
      const std::size_t frames =
          std::min<std::size_t>(random() % (trial % 2 ? 5 : 900), total - done);
      ASSERT_EQ(suppressor.Process(AudioBlock::Interleaved(&output[done * channels], frames)),
                Status::kOk);
      done += frames;
    }
    ASSERT_EQ(Finish(suppressor, output, channels), Clean(input, rate, settings, channels))
        << trial;
  }
}

// Leaves `value` where the next call will put its scratch rows.
[[gnu::noinline]] void FillStack(float value) {
  volatile float stack[20000];
  for (volatile float& slot : stack) slot = value;
}

TEST(Stream, OutputDoesNotDependOnWhatOtherCodeLeftOnTheStack) {
  ForEachTarget([] {
    std::mt19937 random(1);
    const int estimators = static_cast<int>(Describe(Setting::kEstimator).choices.size());
    for (int trial = 0; trial < 6 * estimators; ++trial) {
      const int rate = 8000 + static_cast<int>(random() % 40001);
      const int channels = 1 + trial / estimators % 2;
      const Settings settings = RandomSettings(random)
                                    .Set(Setting::kEstimator, trial % estimators)
                                    .Set(Setting::kBypass, false);
      const Signal block = WhiteNoise(0.03 * channels, rate, -30);
      const auto run = [&](float leftover) {
        Suppressor suppressor(settings);
        suppressor.Configure({rate, channels});
        Signal output;
        for (int call = 0; call < 12; ++call) {
          Signal samples = block;
          FillStack(leftover);
          suppressor.Process(AudioBlock::Interleaved(samples.data(), samples.size() / channels));
          output = Concat(output, samples);
          output.push_back(static_cast<float>(suppressor.meters().snr));
        }
        return output;
      };
      ASSERT_EQ(run(std::numeric_limits<float>::quiet_NaN()), run(1)) << trial;
    }
  });
}

TEST(Stream, AnySettingsChangedAtAnyTimeKeepHostileAudioFiniteAndBounded) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 40; ++trial) {
    const int rate = kRates[trial % 5];
    Suppressor suppressor(RandomSettings(random));
    suppressor.Configure({rate, 1});
    Signal input;
    for (int step = 0; step < 10; ++step) {
      const double level_db = std::array{-900, -190, -80, -20, 80}[random() % 5];
      Signal block =
          WhiteNoise(0.01 + 0.1 * static_cast<double>(random() % 4), rate, level_db, random());
      if (random() % 4 == 0) std::ranges::fill(block, block[0]);
      // An output sample comes from windows that reach back less than 80 ms.
      const std::size_t reach = std::min(input.size(), Samples(0.08, rate));
      input = Concat(Signal(input.end() - reach, input.end()), block);
      ASSERT_LE(Peak(Feed(suppressor, block)), 2 * Peak(input)) << trial;
      const Meters meters = suppressor.meters();
      ASSERT_TRUE(std::isfinite(meters.voice_probability + meters.noise_level + meters.snr))
          << trial;
      if (random() % 2 == 0) suppressor.SetAll(RandomSettings(random));
      if (random() % 8 == 0) suppressor.Configure({rate, 1});
    }
  }
}

TEST(Stream, BypassAndZeroAttenuationGiveTheInputBitForBitAtAnyLength) {
  for (const int rate : kRates) {
    for (const Settings& settings :
         {Settings().Set(Setting::kBypass, true).Parse("output", "noise"),
          Settings().Set(Setting::kMaxAttenuation, 0).Parse("latency", "8")}) {
      for (const int length : {0, 1, rate / 100 - 1, rate / 50 + 1, rate / 10}) {
        Signal input = WhiteNoise(1, length, -20);
        if (length > 3) input[1] = -0.0F, input[2] = 1e-42F;
        const Signal output = Clean(input, rate, settings);
        ASSERT_EQ(output.size(), input.size());
        ASSERT_TRUE(length == 0 ||
                    std::memcmp(output.data(), input.data(), length * sizeof(float)) == 0);
      }
    }
  }
}

TEST(Stream, SpeechAndNoiseAddUpToTheInput) {
  const Signal input = Noisy(1, 16000);
  const Signal noise = Clean(input, 16000, Settings().Set(Setting::kOutput, Output::kNoise));
  EXPECT_GT(LevelDb(noise), -45);
  EXPECT_GT(SdrDb(input, Add(Clean(input, 16000), noise)), 130);
}

TEST(Stream, EverySampleTypeAndLayoutGivesTheFloatResultOnEveryTarget) {
  for (const int channels : {1, 2, 3, 4, 5, 6, 7, 8, 9}) {
    const auto pcm = Quantized<std::int16_t>(Slice(Noisy(1, 16000), channels, 0, 1001));
    Signal input(pcm.begin(), pcm.end());
    for (float& sample : input) sample /= 32768;
    ForEachTarget([&] {
      const Signal expected = Clean(input, 11025, {}, channels);
      EXPECT_EQ(Clean(pcm, 11025, {}, channels), Quantized<std::int16_t>(expected));
      EXPECT_EQ(Clean(Quantized<std::int32_t>(input), 11025, {}, channels),
                Quantized<std::int32_t>(expected));
      ExpectNear24(Clean(Packed(pcm), 11025, {}, channels), expected);
      const auto doubles =
          Clean(std::vector<double>(input.begin(), input.end()), 11025, {}, channels);
      EXPECT_EQ(Signal(doubles.begin(), doubles.end()), expected);

      std::vector<Signal> planes(channels);
      std::vector<float*> pointers(channels);
      for (int c = 0; c < channels; ++c)
        pointers[c] = (planes[c] = Channel(input, c, channels)).data();
      Suppressor planar;
      Suppressor interleaved;
      planar.Configure({11025, channels});
      interleaved.Configure({11025, channels});
      planar.Process(AudioBlock::Planar(pointers.data(), planes[0].size()));
      const Signal fed = Feed(interleaved, input, channels);
      for (int c = 0; c < channels; ++c) EXPECT_EQ(planes[c], Channel(fed, c, channels)) << c;
    });
  }
}

TEST(Stream, SeparateBlocksOfOtherTypesAndLayoutsGiveTheResultInPlace) {
  for (const int channels : {1, 2, 5}) {
    for (const bool whole_hops : {false, true}) {
      constexpr std::size_t kFrames = 1600;
      const auto pcm = Quantized<std::int16_t>(Slice(Noisy(1, 16000), channels, 0, kFrames));
      Signal floats(pcm.begin(), pcm.end());
      for (float& sample : floats) sample /= 32768;
      std::vector<Signal> planes(channels, Signal(kFrames, 1));
      std::vector<float*> pointers(channels);
      std::ranges::transform(planes, pointers.begin(), [](Signal& plane) { return plane.data(); });

      Suppressor separate;
      Suppressor in_place;
      separate.Configure({16000, channels, whole_hops});
      in_place.Configure({16000, channels, whole_hops});
      const InputBlock input = InputBlock::Interleaved(pcm.data(), kFrames);
      EXPECT_EQ(separate.Process(input, AudioBlock::Planar(pointers.data(), kFrames - 160)),
                Status::kBadFormat);
      EXPECT_EQ(separate.Process(input, AudioBlock::Planar(pointers.data(), kFrames)), Status::kOk);
      const Signal expected = Feed(in_place, floats, channels);
      for (int c = 0; c < channels; ++c) EXPECT_EQ(planes[c], Channel(expected, c, channels)) << c;
    }
  }
}

TEST(Stream, ClippedIntegersSaturateAndNeverWrap) {
  Signal input = Add(WhiteNoise(1, 16000, -10), Speech(1, 16000, 10));
  for (float& sample : input)
    sample = std::round(std::clamp(sample, -1.0F, 0.9999F) * 32768) / 32768;
  // Taking out the lows makes a square wave overshoot.
  const Settings settings = Settings().Parse("estimator", "mcra").Parse("low-cut", "300");
  ForEachTarget([&] {
    const Signal expected = Clean(input, 16000, settings);
    ASSERT_GT(std::ranges::max(expected), 1);
    ExpectNear24(Clean(Packed(Quantized<std::int16_t>(input)), 16000, settings), expected);
    EXPECT_EQ(Clean(Quantized<std::int16_t>(input), 16000, settings),
              Quantized<std::int16_t>(expected));
    EXPECT_EQ(Clean(Quantized<std::int32_t>(input), 16000, settings),
              Quantized<std::int32_t>(expected));
  });
}

TEST(Stream, WholeHopsSaveAHopOfDelayAndChangeNothingElse) {
  const Signal input = Noisy(0.5, 48000);
  Suppressor suppressor;
  suppressor.Configure({.rate = 48000, .channels = 1, .whole_hops = true});
  EXPECT_EQ(suppressor.delay(), 480);
  EXPECT_EQ(Finish(suppressor, Feed(suppressor, input)), Clean(input, 48000));
  Signal block(481);
  EXPECT_EQ(suppressor.Process(AudioBlock::Interleaved(block.data(), 481)), Status::kPartialHop);
}

TEST(Stream, NothingFromBeforeAFlushComesOutAndAResetForgetsAll) {
  const Signal input = Noisy(0.5, 16000);
  Suppressor suppressor;
  suppressor.Configure({16000, 1});
  Feed(suppressor, WhiteNoise(0.333, 16000, -10));
  suppressor.Flush();
  EXPECT_EQ(Slice(Feed(suppressor, input), 16000, 0, 0.02), Silence(0.02, 16000));
  suppressor.Reset();
  EXPECT_EQ(Finish(suppressor, Feed(suppressor, input)), Clean(input, 16000));
}

TEST(Stream, RefusesABadFormatAndGoesOnWithTheOldOne) {
  Suppressor suppressor;
  float sample = 0;
  EXPECT_EQ(suppressor.Process(AudioBlock::Interleaved(&sample, 1)), Status::kNotConfigured);
  suppressor.Configure({16000, 1});
  EXPECT_THAT(
      [&] {
        suppressor.Configure({7999, 1});
      },
      testing::ThrowsMessage<Error>(testing::HasSubstr("from 8000 to 192000, not 7999")));
  EXPECT_THROW(suppressor.Configure({16000, 65}), Error);
  EXPECT_EQ(suppressor.delay(), 320);
  EXPECT_EQ(suppressor.Drain(AudioBlock::Interleaved(&sample, 1)), Status::kBadFormat);
}

TEST(MeanSquare, IsZeroOnlyForSilence) {
  std::vector<std::int16_t> samples(3001);
  EXPECT_EQ(MeanSquare(AudioBlock::Interleaved(samples.data(), 3001), 1), 0);
  samples.back() = -1;
  EXPECT_DOUBLE_EQ(MeanSquare(AudioBlock::Interleaved(samples.data(), 3001), 1), 0x1p-30 / 3001);
}

}  // namespace
}  // namespace quell::test
