// Sample counts, timestamps, events and latency.

#include <gst/base/gstbasetransform.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

#include "element/harness.h"

namespace quell::test {
namespace {

constexpr const char* kTransparent = "max-attenuation=0";

std::size_t CountFlagged(const Harness& harness, GstBufferFlags flag) {
  return std::count_if(harness.outputs().begin(), harness.outputs().end(), [flag](auto& output) {
    return GST_BUFFER_FLAG_IS_SET(output.buffer.get(), flag);
  });
}

// The output from frame `first` on must run without a gap from `start`.
void ExpectTimesFrom(const Harness& harness, std::size_t first, GstClockTime start,
                     int rate = kRate) {
  ASSERT_NE(harness.OutputAt(first), nullptr);
  for (const auto& [buffer, first_frame, frames] : harness.outputs()) {
    if (first_frame < first) continue;
    const std::size_t offset = first_frame - first;
    ASSERT_EQ(buffer->pts, start + Duration(offset, rate));
    ASSERT_EQ(buffer->pts + buffer->duration, start + Duration(offset + frames, rate));
    ASSERT_EQ(buffer->offset, offset);
    ASSERT_EQ(buffer->offset_end, offset + frames);
  }
}

TEST(Stream, IsTheSameForAnyBufferSize) {
  const Signal input = NoisySpeech(1);
  const Signal expected = Clean(input);
  EXPECT_GT(LargestDifference(expected, input), 0.01);
  for (const std::size_t frames : {1, 97, 256}) {
    EXPECT_EQ(LargestDifference(Clean(input, "", {}, frames), expected), 0) << frames;
  }
  const Signal long_input = NoisySpeech(10);
  EXPECT_EQ(LargestDifference(Clean(long_input, "", {}, long_input.size()), Clean(long_input)), 0);
}

TEST(Stream, OfAnyLengthKeepsItsSamplesAndTimestamps) {
  for (const int rate : {16000, 44100}) {
    const int hop = rate / 100;
    for (const int length : {1, hop - 1, hop, hop + 1, 2 * hop - 1, 2 * hop, 2 * hop + 1, 5000}) {
      SCOPED_TRACE(length);
      const Signal input = Noise(length);
      Harness harness(kTransparent, Format{.rate = rate});
      harness.MoveTo(GST_SECOND);
      harness.Push(input, 97);
      EXPECT_EQ(LargestDifference(harness.Finish(), input), 0);
      ExpectTimesFrom(harness, 0, GST_SECOND, rate);
    }
  }
}

TEST(Stream, OfNoSamplesGivesOnlyEos) {
  Harness harness;
  harness.Push(harness.NewBuffer({}));
  EXPECT_TRUE(harness.Finish().empty());
  EXPECT_EQ(harness.events().back().type, GST_EVENT_EOS);
}

TEST(Stream, StartsWithOneDiscontHoweverSmallTheFirstBuffer) {
  Harness harness;
  harness.Push(Noise(1), 1, GST_BUFFER_FLAG_DISCONT);
  harness.Push(Noise(1000), 7);
  EXPECT_GT(harness.frames(), 600);
  EXPECT_TRUE(GST_BUFFER_IS_DISCONT(harness.OutputAt(0)));
  EXPECT_EQ(CountFlagged(harness, GST_BUFFER_FLAG_DISCONT), 1);
}

TEST(Stream, IsClippedToTheSegment) {
  const Signal input = Noise(kRate);
  Harness harness(kTransparent);
  harness.SendSegment(255 * GST_MSECOND, 1, 505 * GST_MSECOND);
  harness.MoveTo(0);
  harness.Push(input);
  EXPECT_EQ(LargestDifference(harness.Finish(), SignalView(input).subspan(4080, 4000)), 0);
  EXPECT_EQ(harness.OutputAt(0)->pts, 255 * GST_MSECOND);
}

TEST(Stream, LeavesASharedBufferAlone) {
  const Signal input = Noise(kRate);
  Harness harness;
  g_autoptr(GstBuffer) buffer = harness.NewBuffer(input);
  harness.Push(gst_buffer_ref(buffer));
  EXPECT_EQ(LargestDifference(Codec(Format{}).Decode(buffer), input), 0);
  EXPECT_EQ(LargestDifference(harness.Finish(), Clean(input)), 0);
}

struct Break {
  const char* name;
  GstEventType event;  // what shows downstream, if anything
  std::function<void(Harness&)> make;
};
void PrintTo(const Break& value, std::ostream* out) { *out << value.name; }

void Jump(Harness& harness, GstClockTimeDiff by) { harness.MoveTo(harness.next_pts() + by); }

const Break kBreaks[] = {
    {"Caps", GST_EVENT_CAPS, [](Harness& h) { h.SetFormat({.samples = GST_AUDIO_FORMAT_F64}); }},
    {"Segment", GST_EVENT_SEGMENT, [](Harness& h) { h.SendSegment(60 * GST_SECOND); }},
    {"SegmentDone", GST_EVENT_SEGMENT_DONE,
     [](Harness& h) { h.Send(gst_event_new_segment_done(GST_FORMAT_TIME, h.next_pts())); }},
    {"StreamStart", GST_EVENT_STREAM_START,
     [](Harness& h) { h.Send(gst_event_new_stream_start("next")); }},
    {"Gap", GST_EVENT_GAP,
     [](Harness& h) {
       h.Send(gst_event_new_gap(h.next_pts(), 10 * GST_MSECOND));
       Jump(h, 10 * GST_MSECOND);
     }},
    {"Discont", GST_EVENT_UNKNOWN, [](Harness& h) { h.Push(Discont(h.NewBuffer({}))); }},
    {"JumpAhead", GST_EVENT_UNKNOWN, [](Harness& h) { Jump(h, 41 * GST_MSECOND); }},
    {"JumpBack", GST_EVENT_UNKNOWN, [](Harness& h) { Jump(h, -41 * GST_MSECOND); }},
};

class EveryBreak : public testing::TestWithParam<Break> {};
INSTANTIATE_TEST_SUITE_P(, EveryBreak, testing::ValuesIn(kBreaks),
                         testing::PrintToStringParamName());

TEST_P(EveryBreak, SendsHeldAudioFirst) {
  const Signal input = Noise(3000);
  Harness harness(kTransparent);
  harness.Push(SignalView(input).first(2000));
  ASSERT_LT(harness.frames(), 2000);
  GetParam().make(harness);
  if (GetParam().event != GST_EVENT_UNKNOWN) {
    EXPECT_EQ(harness.events().back().type, GetParam().event);
    EXPECT_EQ(harness.events().back().frames_before, 2000);
  }
  const GstClockTime resumed = harness.next_pts();
  harness.MoveTo(resumed);
  harness.Push(SignalView(input).subspan(2000));

  EXPECT_EQ(LargestDifference(harness.Finish(), input), 0);
  ExpectTimesFrom(harness, 2000, resumed);
  EXPECT_EQ(harness.events().back().frames_before, 3000);
}

// An estimate that was lost would start again, from the quieter noise.
TEST_P(EveryBreak, KeepsTheNoiseEstimate) {
  Harness harness("estimator=regional");
  harness.Push(Noise(2 * kRate, -30));
  harness.Set("freeze", "true");
  GetParam().make(harness);
  harness.Push(Noise(kRate / 4, -50, 2));
  EXPECT_NEAR(harness.Number("noise-level"), -30, 3);
}

TEST(Discont, StaysOnItsOwnAudio) {
  Harness harness;
  harness.Push(Noise(1000));
  harness.Push(Discont(harness.NewBuffer(Noise(10))));
  harness.Set("latency", "8");  // drains those ten frames before any buffer follows them
  harness.Push(Noise(1000));
  harness.Finish();
  EXPECT_TRUE(GST_BUFFER_IS_DISCONT(harness.OutputAt(1000)));
  EXPECT_EQ(CountFlagged(harness, GST_BUFFER_FLAG_DISCONT), 1);
}

TEST(Discont, MarksAudioDroppedByQos) {
  Harness harness("qos=true");
  harness.Push(Noise(10 * kTenMs));
  gst_harness_push_upstream_event(
      harness.get(), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 1, 0, harness.next_pts()));
  harness.Push(Noise(10 * kTenMs));
  EXPECT_EQ(harness.Finish().size(), 19 * kTenMs);
  EXPECT_TRUE(GST_BUFFER_IS_DISCONT(harness.OutputAt(10 * kTenMs)));
  EXPECT_EQ(harness.OutputAt(10 * kTenMs)->pts, 110 * GST_MSECOND);
}

TEST(Flush, LetsNothingEarlierThrough) {
  Harness harness;
  harness.Push(Noise(kRate, -10));
  const std::size_t before = harness.frames();
  harness.Flush();
  harness.SendSegment(3 * GST_SECOND);
  const Signal silence(kRate / 2);
  harness.Push(silence);
  EXPECT_EQ(LargestDifference(SignalView(harness.Finish()).subspan(before), silence), 0);
  ExpectTimesFrom(harness, before, 3 * GST_SECOND);
}

TEST(Restart, ForgetsTheEarlierStream) {
  const Signal input = NoisySpeech(1);
  Harness harness;
  harness.Push(Noise(kRate, -10));
  const std::size_t before = harness.frames();
  gst_element_set_state(harness.element(), GST_STATE_READY);
  gst_element_set_state(harness.element(), GST_STATE_PLAYING);
  harness.Send(gst_event_new_stream_start("again"));
  harness.SetFormat({});
  harness.SendSegment(0);
  harness.Push(input);
  EXPECT_EQ(LargestDifference(SignalView(harness.Finish()).subspan(before), Clean(input)), 0);
}

TEST(Timestamps, AreNotInventedButAreCarriedOn) {
  for (const bool first_has_one : {false, true}) {
    Harness harness;
    for (int index = 0; index < 10; ++index) {
      GstBuffer* buffer = harness.NewBuffer(Noise(kTenMs));
      if (index > 0 || !first_has_one) GST_BUFFER_PTS(buffer) = GST_CLOCK_TIME_NONE;
      harness.Push(buffer);
    }
    EXPECT_EQ(harness.Finish().size(), 10 * kTenMs);
    for (const auto& output : harness.outputs()) {
      EXPECT_EQ(output.buffer->pts,
                first_has_one ? Duration(output.first_frame) : GST_CLOCK_TIME_NONE);
    }
  }
}

TEST(Timestamps, FollowJitterAndDriftWithoutABreak) {
  const Signal input = Noise(5 * kRate);
  std::mt19937 random(1);
  std::vector<GstClockTime> times;
  Harness harness;
  for (std::size_t first = 0; first < input.size(); first += kTenMs) {
    // A clock 2 % fast is 100 ms out by the end.
    times.push_back(Duration(first) * 102 / 100 + random() % (8 * GST_MSECOND));
    harness.MoveTo(times.back());
    harness.Push(SignalView(input).subspan(first, kTenMs));
  }
  EXPECT_EQ(LargestDifference(harness.Finish(), Clean(input)), 0);
  for (const auto& [buffer, first, frames] : harness.outputs()) {
    ASSERT_EQ(buffer->pts, times[first / kTenMs] + Duration(first % kTenMs));
  }
}

TEST(ReversePlayback, KeepsEachBufferWholeAndInPlace) {
  for (const std::size_t frames : {kTenMs, 10 * kTenMs}) {
    const Format planar = {.channels = 2, .layout = GST_AUDIO_LAYOUT_NON_INTERLEAVED};
    const Signal input = Noise(20 * frames * planar.channels);
    Harness harness(kTransparent, planar);
    harness.SendSegment(0, -1, Duration(20 * frames));
    for (std::size_t index = 0; index < 20; ++index) {
      harness.MoveTo(Duration((19 - index) * frames));
      harness.Push(SignalView(input).subspan(2 * index * frames, 2 * frames), frames);
      ASSERT_EQ(harness.outputs().size(), index + 1);
      EXPECT_EQ(harness.outputs().back().buffer->pts, Duration((19 - index) * frames));
    }
    EXPECT_EQ(LargestDifference(harness.Finish(), input), 0);
  }
}

TEST(GapFlag, LeavesOnlyOnSilence) {
  for (const GstAudioFormat samples : {GST_AUDIO_FORMAT_F32, GST_AUDIO_FORMAT_U8}) {
    Harness harness("", Format{.samples = samples});
    harness.Push(Noise(kRate / 2, -10));
    harness.Push(Signal(kRate / 2), kTenMs, GST_BUFFER_FLAG_GAP);
    harness.Push(Noise(kRate / 2, -10));
    const SignalView output = harness.Finish();
    EXPECT_GE(CountFlagged(harness, GST_BUFFER_FLAG_GAP), 44);
    for (const auto& [buffer, first, frames] : harness.outputs()) {
      if (!GST_BUFFER_FLAG_IS_SET(buffer.get(), GST_BUFFER_FLAG_GAP)) continue;
      EXPECT_EQ(LargestDifference(output.subspan(first, frames), Signal(frames)), 0) << first;
    }
  }
}

TEST(Unmute, NoiseIsDown9dBAfterOneAndAHalfSeconds) {
  for (const bool as_event : {false, true}) {
    Harness harness;
    if (as_event) {
      harness.Send(gst_event_new_gap(0, 2 * GST_SECOND));
      harness.MoveTo(2 * GST_SECOND);
    } else {
      harness.Push(Signal(2 * kRate), kTenMs, GST_BUFFER_FLAG_GAP);
    }
    harness.Push(Noise(2 * kRate, -30));
    EXPECT_LT(LevelDb(SignalView(harness.Finish()).last(kRate / 2)), -30 - 9) << as_event;
  }
}

TEST(Latency, IsTheLongestHoldOfOneSampleBuffers) {
  for (const int rate : {8000, 11025, 44100, 48000}) {
    for (const int milliseconds : {8, 13, 20, 32}) {
      SCOPED_TRACE(testing::Message() << rate << " Hz, " << milliseconds << " ms");
      Harness harness("latency=" + std::to_string(milliseconds), nullptr);
      const GstClockTime before_caps = harness.Latency();
      harness.SetFormat({.rate = rate});
      harness.SendSegment(0);
      std::size_t longest = 0;
      for (std::size_t pushed = 1; pushed <= static_cast<std::size_t>(rate) / 16; ++pushed) {
        harness.Push(Signal{0.1F});
        longest = std::max(longest, pushed - harness.frames());
      }
      EXPECT_NEAR(harness.Latency(), Duration(longest, rate), 1);
      EXPECT_LE(harness.Latency(), before_caps);
      EXPECT_LE(before_caps, milliseconds * GST_MSECOND);
    }
  }
}

TEST(Latency, IsAddedToUpstreamsAndUnchangedByAStall) {
  Harness harness;
  const GstClockTime own = harness.Latency();
  gst_harness_set_upstream_latency(harness.get(), 7 * GST_MSECOND);
  harness.Push(Noise(10 * kTenMs));
  const std::size_t held = 10 * kTenMs - harness.frames();

  const auto stall = [](GstPad*, GstPadProbeInfo*, gpointer) {
    g_usleep(200'000);
    return GST_PAD_PROBE_REMOVE;
  };
  gst_pad_add_probe(harness.get()->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, stall, nullptr, nullptr);
  harness.Push(Noise(10 * kTenMs));
  EXPECT_EQ(20 * kTenMs - harness.frames(), held);
  EXPECT_EQ(harness.Latency(), own + 7 * GST_MSECOND);
}

TEST(Queries, GiveThePositionOfTheOutputAndOfferOnlyPushMode) {
  Harness harness;
  harness.Push(Noise(kRate));
  gint64 position = 0;
  ASSERT_TRUE(gst_pad_peer_query_position(harness.get()->sinkpad, GST_FORMAT_TIME, &position));
  EXPECT_EQ(position, Duration(harness.frames()));

  g_autoptr(GstQuery) query = gst_query_new_scheduling();
  ASSERT_TRUE(gst_pad_peer_query(harness.get()->sinkpad, query));
  EXPECT_TRUE(gst_query_has_scheduling_mode(query, GST_PAD_MODE_PUSH));
  EXPECT_FALSE(gst_query_has_scheduling_mode(query, GST_PAD_MODE_PULL));
}

TEST(BaseClass, NeitherPassesThroughNorDrops) {
  const Harness harness("bypass=true");
  EXPECT_FALSE(gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(harness.element())));
  EXPECT_FALSE(gst_base_transform_is_qos_enabled(GST_BASE_TRANSFORM(harness.element())));
}

}  // namespace
}  // namespace quell::test
