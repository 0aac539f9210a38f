// Sample formats, layouts, rates and channels.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "element/harness.h"

namespace quell::test {
namespace {

std::vector<Format> AllFormats() {
  std::vector<Format> formats;
  for (const char* name : {"U8", "S16LE", "S16BE", "S24LE", "S24BE", "S24_32LE", "S24_32BE",
                           "S32LE", "S32BE", "F32LE", "F32BE", "F64LE", "F64BE"}) {
    for (const auto layout : {GST_AUDIO_LAYOUT_INTERLEAVED, GST_AUDIO_LAYOUT_NON_INTERLEAVED}) {
      formats.push_back({gst_audio_format_from_string(name), kRate, 2, layout});
    }
  }
  return formats;
}

// The distance between two values of a format, or of the floats that the test sees it through.
double Step(const Format& format) {
  return std::ldexp(1, 1 - std::min(gst_audio_format_get_info(format.samples)->depth, 24));
}

TEST(EveryFormat, GivesTheFloatResultRoundedToTheNearest) {
  for (const Format& format : AllFormats()) {
    const Signal input = Codec(format).Quantize(NoisySpeech(0.5, kRate, 2));
    const Signal expected = Clean(input, "", {.channels = 2});
    EXPECT_LE(LargestDifference(Clean(input, "", format, 1000), expected), Step(format) / 2 + 1e-7)
        << format;
  }
}

TEST(EveryFormat, IsBitExactWhenTransparent) {
  for (const Format& format : AllFormats()) {
    const Signal input = Codec(format).Quantize(Noise(4000, -12));
    for (const char* properties : {"bypass=true", "max-attenuation=0"}) {
      EXPECT_EQ(LargestDifference(Clean(input, properties, format, 97), input), 0)
          << format << ", " << properties;
    }
  }
}

TEST(EveryIntegerFormat, SaturatesAndNeverWraps) {
  Signal clipped = NoisySpeech(1.5, kRate, 2);
  for (float& sample : clipped) sample = std::clamp(40 * sample, -1.0F, 1.0F);
  for (const Format& format : AllFormats()) {
    if (GST_AUDIO_FORMAT_INFO_IS_FLOAT(gst_audio_format_get_info(format.samples))) continue;
    const Signal input = Codec(format).Quantize(clipped);
    Signal expected = Clean(input, "", {.channels = 2});
    ASSERT_GT(*std::max_element(expected.begin(), expected.end()), 1.01);
    ASSERT_LT(*std::min_element(expected.begin(), expected.end()), -1.01);
    for (float& sample : expected) sample = std::clamp(sample, -1.0F, 1.0F);
    EXPECT_LE(LargestDifference(Clean(input, "", format), expected), Step(format) + 1e-7) << format;
  }
}

TEST(EveryFloatFormat, IsNormalHalfASecondAfterANanOrInfinity) {
  const Signal normal = NoisySpeech(2, kRate, 2);
  const Signal expected = Clean(normal, "", {.channels = 2});
  Signal input = normal;
  input[2 * kRate] = std::numeric_limits<float>::quiet_NaN();
  input[2 * kRate + 101] = -std::numeric_limits<float>::infinity();
  input[2 * kRate + 200] = 1e30F;
  for (const Format& format : AllFormats()) {
    if (!GST_AUDIO_FORMAT_INFO_IS_FLOAT(gst_audio_format_get_info(format.samples))) continue;
    const Signal output = Clean(input, "", format);
    EXPECT_LT(LargestDifference(output, expected), 1) << format;
    EXPECT_LT(LargestDifference(SignalView(output).last(kRate), SignalView(expected).last(kRate)),
              0.01)
        << format;
  }
}

TEST(EveryRate, LowersNoiseBy9dB) {
  for (const int rate : {8000, 11025, 16000, 22050, 32000, 44100, 48000, 96000, 192000, 12347}) {
    const Signal output = Clean(Noise(rate, -30), "", {.rate = rate}, 1024);
    ASSERT_EQ(output.size(), rate);
    EXPECT_LT(LevelDb(SignalView(output).last(rate / 2)), -30 - 9) << rate;
  }
}

TEST(Channels, UpTo64EachGiveTheMonoResult) {
  const Signal mono = NoisySpeech(0.25);
  const Signal expected = Clean(mono);
  for (const int channels : {3, 9, 64}) {
    const auto spread = [channels](const Signal& samples) {
      Signal copies;
      for (const float sample : samples) copies.insert(copies.end(), channels, sample);
      return copies;
    };
    for (const auto layout : {GST_AUDIO_LAYOUT_INTERLEAVED, GST_AUDIO_LAYOUT_NON_INTERLEAVED}) {
      const Format format = {GST_AUDIO_FORMAT_F32BE, kRate, channels, layout};
      EXPECT_LT(LargestDifference(Clean(spread(mono), "", format), spread(expected)), 1e-6)
          << format;
    }
  }
}

TEST(OtherCaps, FailAtNegotiation) {
  Harness harness("", nullptr);
  for (const Format& format :
       {Format{.rate = 7999}, Format{.rate = 192001}, Format{.channels = 65},
        Format{.samples = GST_AUDIO_FORMAT_U16}, Format{.samples = GST_AUDIO_FORMAT_S20}}) {
    EXPECT_FALSE(harness.SetFormat(format)) << format;
  }
  g_autoptr(GstCaps) alaw = gst_caps_from_string("audio/x-alaw, rate=8000, channels=1");
  EXPECT_FALSE(gst_pad_peer_query_accept_caps(harness.get()->srcpad, alaw));
  harness.SendSegment(0);
  EXPECT_EQ(gst_harness_push(harness.get(), gst_buffer_new_allocate(nullptr, 64, nullptr)),
            GST_FLOW_NOT_NEGOTIATED);
}

TEST(MalformedBuffer, IsAnErrorThatNamesTheFault) {
  const auto complaint = [](const Format& format, gsize bytes) {
    const Harness harness("", format);
    EXPECT_EQ(gst_harness_push(harness.get(), gst_buffer_new_allocate(nullptr, bytes, nullptr)),
              GST_FLOW_ERROR);
    return harness.TakeComplaint();
  };
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "1001 bytes", complaint({}, 1001));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "GstAudioMeta",
                      complaint({.channels = 2, .layout = GST_AUDIO_LAYOUT_NON_INTERLEAVED}, 800));
}

}  // namespace
}  // namespace quell::test
