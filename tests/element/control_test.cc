// Properties, set at rest, while playing and by GstController.

#include <gst/controller/controller.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "element/harness.h"
#include "quell/settings.h"

namespace quell::test {
namespace {

constexpr std::size_t kHop = kTenMs;
constexpr GLogLevelFlags kOutOfRangeLevel =
    GLIB_CHECK_VERSION(2, 75, 0) ? G_LOG_LEVEL_CRITICAL : G_LOG_LEVEL_WARNING;

GParamSpec* SpecOf(const Harness& harness, const char* name) {
  return g_object_class_find_property(G_OBJECT_GET_CLASS(harness.element()), name);
}

bool IsControllable(const SettingInfo& setting) {
  return setting.type != SettingType::kChoice && setting.id != Setting::kLatency;
}

// Binds a property to a straight line through its whole range, from `start` to `end`.
void Ramp(const Harness& harness, const char* property, GstClockTime start, GstClockTime end) {
  g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();
  g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), start, 0);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), end, 1);
  GstObject* object = GST_OBJECT(harness.element());
  gst_object_add_control_binding(object, gst_direct_control_binding_new(object, property, source));
}

TEST(Properties, MirrorTheSettingsTable) {
  const Harness harness;
  for (const SettingInfo& setting : AllSettings()) {
    SCOPED_TRACE(setting.name);
    const GParamSpec* spec = SpecOf(harness, setting.name);
    ASSERT_NE(spec, nullptr);
    EXPECT_TRUE(spec->flags & GST_PARAM_MUTABLE_PLAYING);
    EXPECT_EQ((spec->flags & GST_PARAM_CONTROLLABLE) != 0, IsControllable(setting));
    EXPECT_EQ(harness.Number(setting.name), setting.default_value);
    for (const double value : {setting.min, setting.max}) {
      harness.Set(setting.name, Settings().Set(setting.id, value).Text(setting.id));
      EXPECT_EQ(harness.Number(setting.name), value);
    }
  }
}

TEST(Properties, RefuseAValueOutOfRangeAndKeepTheOld) {
  const Harness harness("max-attenuation=7");
  for (const char* value : {"60.5", "-1", "nan"}) {
    g_test_expect_message("GLib-GObject", kOutOfRangeLevel, "*out of range*max-attenuation*");
    harness.Set("max-attenuation", value);
    g_test_assert_expected_messages();
    EXPECT_EQ(harness.Number("max-attenuation"), 7);
  }
}

TEST(Properties, WarnOfAnUnknownId) {
  const Harness harness;
  GObject* object = G_OBJECT(harness.element());
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_init(&value, G_TYPE_DOUBLE);
  for (int call = 0; call < 2; ++call) {
    g_test_expect_message("Quell", G_LOG_LEVEL_WARNING, "*invalid property id 999*");
  }
  G_OBJECT_GET_CLASS(object)->get_property(object, 999, &value, SpecOf(harness, "low-cut"));
  G_OBJECT_GET_CLASS(object)->set_property(object, 999, &value, SpecOf(harness, "low-cut"));
  g_test_assert_expected_messages();
}

TEST(Latency, SetByTwoThreadsLeavesThePropertyAndTheStreamAgreeing) {
  Harness harness;
  for (int round = 0; round < 100; ++round) {
    {
      const std::jthread other([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) g_object_set(harness.element(), "latency", 20.0, nullptr);
      });
      g_usleep(200);  // on waking, this thread interrupts the other at a random point
      harness.Set("latency", "8");
      harness.Push(Noise(1));
    }
    harness.Push(Noise(1));
    ASSERT_EQ(harness.Latency(), harness.Number("latency") * GST_MSECOND) << round;
  }
}

TEST(Latency, SetWhilePlayingLosesNoSampleAndPostsAMessage) {
  const Signal input = Noise(3 * 1000);
  Harness harness("max-attenuation=0");
  harness.Push(SignalView(input).first(1000));
  harness.TakeMessages(GST_MESSAGE_LATENCY);

  harness.Set("latency", "20.5");  // the same framing
  harness.Push(SignalView(input).subspan(1000, 1000));
  EXPECT_TRUE(harness.TakeMessages(GST_MESSAGE_LATENCY).empty());

  harness.Set("latency", "8");
  harness.Push(SignalView(input).last(1000));
  EXPECT_EQ(harness.TakeMessages(GST_MESSAGE_LATENCY).size(), 1);
  EXPECT_LE(harness.Latency(), 8 * GST_MSECOND);
  EXPECT_NEAR(harness.Latency(), Duration(input.size() - harness.frames()), 1);
  EXPECT_EQ(LargestDifference(harness.Finish(), input), 0);
  for (const auto& output : harness.outputs()) {
    EXPECT_EQ(output.buffer->pts, Duration(output.first_frame));
  }
}

TEST(Transparency, SetWhilePlayingGivesTheInputWithinTwoHops) {
  const Signal input = Noise(2 * kRate);
  for (const auto& [property, value] : {std::pair{"bypass", "true"}, {"max-attenuation", "0"}}) {
    Harness harness;
    harness.Push(SignalView(input).first(kRate));
    harness.Set(property, value);
    harness.Push(SignalView(input).last(kRate));
    const SignalView output = harness.Finish();
    EXPECT_LT(LevelDb(output.subspan(kRate / 2, kRate / 4)), LevelDb(input) - 9);
    const std::size_t rest = kRate - 2 * kHop;
    EXPECT_EQ(LargestDifference(output.last(rest), SignalView(input).last(rest)), 0) << property;
  }
}

double LargestStep(SignalView samples) {
  return LargestDifference(samples.first(samples.size() - 1), samples.subspan(1));
}

// Sets a property about every 0.2 s, and returns the output after its first 0.1 s.
SignalView PushWithChanges(Harness& harness, SignalView input,
                           std::initializer_list<std::pair<const char*, const char*>> changes) {
  constexpr std::size_t kBetweenChanges = kRate / 5 - 17;
  for (std::size_t first = 0; const auto& [property, value] : changes) {
    harness.Push(input.subspan(first, kBetweenChanges));
    harness.Set(property, value);
    first += kBetweenChanges;
  }
  return SignalView(harness.samples()).subspan(kRate / 10);
}

// A steady tone counts as noise. Switching it up or down at once would make a step far larger
// than any between two of its own samples.
TEST(Changes, MakeNoClick) {
  const Signal tone = Tone(2 * kRate, 200);
  Harness harness("estimator=regional");
  const SignalView output = PushWithChanges(harness, tone,
                                            {{"bypass", "true"},
                                             {"bypass", "false"},
                                             {"output", "noise"},
                                             {"output", "speech"},
                                             {"max-attenuation", "1"},
                                             {"max-attenuation", "60"},
                                             {"estimator", "spp-mmse"},
                                             {"gain-rule", "wiener"},
                                             {"low-cut", "300"},
                                             {"noise-offset", "-12"}});
  EXPECT_LT(LevelDb(output.first(kRate / 20)), LevelDb(tone) - 6);
  EXPECT_LT(LargestStep(output), 1.5 * LargestStep(tone));
}

// The network need not take a tone for noise, so `low-cut` provides the attenuation.
TEST(Changes, MakeNoClickWithTheNetwork) {
  const Signal tone = Tone(2 * kRate, 100);
  Harness harness("estimator=learned low-cut=300");
  const SignalView output = PushWithChanges(harness, tone,
                                            {{"bypass", "true"},
                                             {"bypass", "false"},
                                             {"keep-music", "true"},
                                             {"estimator", "regional"},
                                             {"estimator", "learned"},
                                             {"output", "noise"},
                                             {"output", "speech"},
                                             {"freeze", "true"},
                                             {"max-attenuation", "1"},
                                             {"max-attenuation", "60"}});
  EXPECT_LT(LevelDb(output.first(kRate / 20)), LevelDb(tone) - 6);
  EXPECT_LT(LargestStep(output), 1.5 * LargestStep(tone));
}

TEST(Estimator, SetWhilePlayingStartsFromTheCurrentEstimate) {
  for (const Choice& estimator : Describe(Setting::kEstimator).choices) {
    Harness harness("estimator=spp-mmse");
    harness.Push(Noise(kRate, -40));
    harness.Set("estimator", estimator.name);
    // A fresh start would take this for the noise.
    harness.Push(test::Slice(test::Speech(0.2, kRate, -15), kRate, 0, 0.08));
    EXPECT_NEAR(harness.Number("noise-level"), -40, 8) << estimator.name;
  }
}

TEST(Output, SpeechAndNoiseAddUpToTheInput) {
  const Signal input = NoisySpeech(1);
  Signal sum = Clean(input, "output=speech");
  const Signal noise = Clean(input, "output=noise");
  EXPECT_GT(LevelDb(noise), -50);
  std::transform(sum.begin(), sum.end(), noise.begin(), sum.begin(), std::plus());
  EXPECT_LT(LargestDifference(sum, input), 1e-6);
}

TEST(OtherThread, MaySetAndReadAnythingWhilePlaying) {
  const Signal input = NoisySpeech(0.25);
  Harness harness("bypass=true post-messages=true audio-level-meta=true");
  std::atomic<int> rounds = 0;
  std::jthread other([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++rounds) {
      for (const SettingInfo& setting : AllSettings()) {
        if (setting.id == Setting::kBypass || setting.id == Setting::kOutput) continue;
        const double value = rounds % 2 == 0 ? setting.min : setting.max;
        harness.Set(setting.name, Settings().Set(setting.id, value).Text(setting.id));
      }
      EXPECT_LE(harness.Number("voice-probability"), 1);
      EXPECT_LE(harness.Latency(), 32 * GST_MSECOND);
    }
  });
  Signal pushed;
  for (int pushes = 0; pushes < 20 || rounds < 100; ++pushes) {
    harness.Push(input, 97);
    pushed.insert(pushed.end(), input.begin(), input.end());
    std::this_thread::yield();
  }
  other = {};
  EXPECT_EQ(LargestDifference(harness.Finish(), pushed), 0);
}

TEST(Controller, DrivesEverySettingAlikeForAnyBufferSize) {
  const Signal input = NoisySpeech(0.6, kRate, 2);
  for (const SettingInfo& setting : AllSettings()) {
    // Noisy speech need not tell `keep-music` from its absence.
    if (!IsControllable(setting) || setting.id == Setting::kKeepMusic) continue;
    SCOPED_TRACE(setting.name);
    const bool is_for_imcra = !Applies(setting.id, Estimator::kRegional);
    const std::string estimator = is_for_imcra ? "estimator=imcra" : "estimator=regional";
    const auto controlled = [&](std::size_t frames_per_buffer) {
      Harness harness(estimator, Format{.channels = 2});
      Ramp(harness, setting.name, 0, 400 * GST_MSECOND);
      harness.Push(input, frames_per_buffer);
      EXPECT_EQ(harness.Number(setting.name), setting.max);
      return harness.Finish();
    };
    const Signal output = controlled(97);
    EXPECT_EQ(LargestDifference(controlled(kRate), output), 0);
    EXPECT_GT(LargestDifference(Clean(input, estimator, {.channels = 2}), output), 0);
  }
}

TEST(Controller, RunsOnStreamTimeAndWaitsWhereThereIsNone) {
  Harness harness;
  Ramp(harness, "low-cut", 10 * GST_SECOND, 13 * GST_SECOND);
  GstBuffer* untimed = harness.NewBuffer(Noise(kRate));
  GST_BUFFER_PTS(untimed) = GST_CLOCK_TIME_NONE;
  harness.Push(untimed);
  EXPECT_EQ(harness.Number("low-cut"), Describe(Setting::kLowCut).default_value);

  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.time = 11 * GST_SECOND;
  harness.Send(gst_event_new_segment(&segment));
  harness.MoveTo(0);
  harness.Push(Noise(kRate + 1));
  EXPECT_NEAR(harness.Number("low-cut"), 200, 1);
}

}  // namespace
}  // namespace quell::test
