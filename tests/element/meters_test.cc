// What the element says about its audio: meters, messages and metas.

#include <gtest/gtest.h>

#include <cmath>

#include <random>

#include "element/harness.h"

namespace quell::test {
namespace {

GstClockTime TimeField(const std::shared_ptr<GstMessage>& message, const char* field) {
  GstClockTime time = 0;
  EXPECT_TRUE(gst_structure_get_clock_time(gst_message_get_structure(message.get()), field, &time));
  return time;
}

double MeterField(const std::shared_ptr<GstMessage>& message, const char* field) {
  double value = NAN;
  gst_structure_get_double(gst_message_get_structure(message.get()), field, &value);
  return value;
}

TEST(Meters, ShowTheInputsNoiseEvenInBypass) {
  Harness harness("bypass=true");
  harness.Push(Noise(2 * kRate, -40));
  EXPECT_NEAR(harness.Number("noise-level"), -40, 3);
  EXPECT_LT(harness.Number("voice-probability"), 0.5);
  const double snr_of_noise = harness.Number("snr");
  harness.Push(NoisySpeech(2));
  EXPECT_GT(harness.Number("snr"), snr_of_noise + 6);
}

TEST(Meters, AreFiniteBeforeAudioAndInSilence) {
  Harness harness;
  for (const std::size_t frames : {0, kRate}) {
    harness.Push(Signal(frames));
    EXPECT_LT(harness.Number("voice-probability"), 0.5);
    EXPECT_NEAR(harness.Number("noise-level"), -127, 1);
    EXPECT_TRUE(std::isfinite(harness.Number("snr")));
  }
}

TEST(Messages, AndLevelMetasAreOffByDefault) {
  Harness harness;
  harness.Push(Noise(kRate));
  harness.Finish();
  EXPECT_TRUE(harness.TakeMessages(GST_MESSAGE_ELEMENT).empty());
  EXPECT_EQ(gst_buffer_get_audio_level_meta(harness.OutputAt(0)), nullptr);
}

TEST(Messages, ComeAtEachIntervalAlikeForAnyBufferSize) {
  const auto messages_for = [](std::size_t frames_per_buffer) {
    Harness harness("post-messages=true interval=300000000");
    harness.SendSegment(5 * GST_SECOND);
    harness.Push(NoisySpeech(1), frames_per_buffer);
    EXPECT_EQ(LargestDifference(harness.Finish(), Clean(NoisySpeech(1))), 0);
    return harness.TakeMessages(GST_MESSAGE_ELEMENT);
  };
  const auto messages = messages_for(97);
  const auto from_one_buffer = messages_for(kRate);
  ASSERT_EQ(messages.size(), 4);
  ASSERT_EQ(from_one_buffer.size(), 4);
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const auto& message = messages[index];
    const GstClockTime start = index * 300 * GST_MSECOND;
    const GstClockTime duration = (index < 3 ? 300 : 100) * GST_MSECOND;
    EXPECT_TRUE(gst_message_has_name(message.get(), "noisesuppress"));
    EXPECT_EQ(TimeField(message, "timestamp"), 5 * GST_SECOND + start);
    EXPECT_EQ(TimeField(message, "stream-time"), 5 * GST_SECOND + start);
    EXPECT_EQ(TimeField(message, "running-time"), start);
    EXPECT_EQ(TimeField(message, "duration"), duration);
    EXPECT_EQ(TimeField(message, "endtime"), 5 * GST_SECOND + start + duration);
    for (const char* meter : {"voice-probability", "noise-level", "snr"}) {
      EXPECT_EQ(MeterField(message, meter), MeterField(from_one_buffer[index], meter)) << meter;
    }
  }
  EXPECT_NEAR(MeterField(messages[3], "noise-level"), kNoiseUnderSpeechDb, 6);
}

TEST(LevelMeta, IsTheOutputsLevelAndReplacesUpstreams) {
  for (const GstAudioFormat format : {GST_AUDIO_FORMAT_F32, GST_AUDIO_FORMAT_S24}) {
    const Signal input = Concat(Noise(kRate, kNoiseUnderSpeechDb, 2), NoisySpeech(2));
    Harness harness("audio-level-meta=true", Format{.samples = format});
    for (std::size_t first = 0; first < input.size(); first += 800) {
      GstBuffer* buffer = harness.NewBuffer(SignalView(input).subspan(first, 800));
      gst_buffer_add_audio_level_meta(buffer, 1, TRUE);
      harness.Push(buffer);
    }
    const SignalView output = harness.Finish();
    int voiced = 0;
    for (const auto& [buffer, first, frames] : harness.outputs()) {
      ASSERT_EQ(gst_buffer_get_n_meta(buffer.get(), GST_AUDIO_LEVEL_META_API_TYPE), 1);
      const GstAudioLevelMeta* meta = gst_buffer_get_audio_level_meta(buffer.get());
      EXPECT_NEAR(meta->level, -LevelDb(output.subspan(first, frames)), 0.501);
      voiced += meta->voice_activity;
    }
    EXPECT_GT(voiced, 5);
    EXPECT_LT(voiced, harness.outputs().size());
  }
}

TEST(LevelMeta, StaysWithin0And127) {
  for (const auto& [sample, level] : {std::pair{0.0F, 127}, {1e-8F, 127}, {4.0F, 0}}) {
    Harness harness("audio-level-meta=true bypass=true");
    harness.Push(Signal(kRate / 10, sample));
    EXPECT_EQ(gst_buffer_get_audio_level_meta(harness.OutputAt(0))->level, level) << sample;
  }
}

TEST(LevelMeta, FromUpstreamIsDropped) {
  Harness harness;
  GstBuffer* buffer = harness.NewBuffer(Noise(kRate));
  gst_buffer_add_audio_level_meta(buffer, 30, TRUE);
  harness.Push(buffer);
  EXPECT_EQ(gst_buffer_get_audio_level_meta(harness.OutputAt(0)), nullptr);
}

TEST(UpstreamMetasAndFlags, StayOnTheirOwnAudio) {
  g_autoptr(GstCaps) reference = gst_caps_new_empty_simple("timestamp/x-ntp");
  for (const auto layout : {GST_AUDIO_LAYOUT_INTERLEAVED, GST_AUDIO_LAYOUT_NON_INTERLEAVED}) {
    for (const std::size_t frames : {std::size_t{97}, kTenMs, std::size_t{1024}}) {
      const Signal input = Noise(10 * 2 * frames);
      Harness harness("max-attenuation=0", Format{.channels = 2, .layout = layout});
      for (std::size_t index = 0; index < 10; ++index) {
        GstBuffer* buffer =
            harness.NewBuffer(SignalView(input).subspan(index * 2 * frames, 2 * frames));
        gst_buffer_add_reference_timestamp_meta(buffer, reference, buffer->pts, buffer->duration);
        GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_RESYNC);
        harness.Push(buffer);
      }
      EXPECT_EQ(LargestDifference(harness.Finish(), input), 0);

      guint count = 0;
      for (const auto& [buffer, first, length] : harness.outputs()) {
        count += gst_buffer_get_n_meta(buffer.get(), GST_REFERENCE_TIMESTAMP_META_API_TYPE);
        const auto* meta = gst_buffer_get_reference_timestamp_meta(buffer.get(), reference);
        ASSERT_EQ(meta != nullptr, first % frames == 0);
        EXPECT_EQ(GST_BUFFER_FLAG_IS_SET(buffer.get(), GST_BUFFER_FLAG_RESYNC), meta != nullptr);
        EXPECT_TRUE(!meta || meta->timestamp == buffer->pts);
      }
      EXPECT_EQ(count, 10);
    }
  }
}

TEST(ClippingMeta, MarksTheSameSamplesInTheOutput) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Harness harness;
    std::vector<bool> expected;
    for (int index = 0; index < 6; ++index) {
      const std::size_t frames = 1 + random() % 900;
      const bool has_meta = random() % 3 != 0;
      const std::size_t start = has_meta ? random() % (frames + 1) : 0;
      const std::size_t end = has_meta ? random() % (frames - start + 1) : 0;
      GstBuffer* buffer = harness.NewBuffer(Noise(frames));
      if (has_meta && trial % 2 == 0) {
        gst_buffer_add_audio_clipping_meta(buffer, GST_FORMAT_DEFAULT, start, end);
      } else if (has_meta) {
        gst_buffer_add_audio_clipping_meta(buffer, GST_FORMAT_TIME, Duration(start), Duration(end));
      }
      harness.Push(buffer);
      for (std::size_t n = 0; n < frames; ++n) expected.push_back(n < start || n + end >= frames);
    }
    harness.Finish();

    std::vector<bool> clipped;
    for (const auto& [buffer, first, frames] : harness.outputs()) {
      const GstAudioClippingMeta* meta = gst_buffer_get_audio_clipping_meta(buffer.get());
      for (std::size_t n = 0; n < frames; ++n) {
        clipped.push_back(meta && (n < meta->start || n + meta->end >= frames));
      }
    }
    ASSERT_EQ(clipped, expected) << trial;
  }
}

TEST(ParentBufferMeta, StaysWithTheMemoryEvenWithoutItsTags) {
  // GStreamer keeps a meta's tags as data on its type, and 1.20 has none for this one.
  const GQuark tag = g_quark_from_static_string("memory-reference");
  void* const had_tag = g_type_get_qdata(GST_PARENT_BUFFER_META_API_TYPE, tag);
  g_type_set_qdata(GST_PARENT_BUFFER_META_API_TYPE, tag, nullptr);

  Harness harness;
  harness.Push(Noise(1000), 1000);
  g_autoptr(GstBuffer) parent = gst_buffer_new();
  GstBuffer* buffer = harness.NewBuffer(Noise(1000));
  gst_buffer_add_parent_buffer_meta(buffer, parent);
  harness.Push(buffer);
  EXPECT_EQ(harness.outputs().size(), 2);
  EXPECT_NE(gst_buffer_get_parent_buffer_meta(harness.outputs()[1].buffer.get()), nullptr);
  g_type_set_qdata(GST_PARENT_BUFFER_META_API_TYPE, tag, had_tag);
}

}  // namespace
}  // namespace quell::test
