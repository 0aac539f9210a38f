// Random buffers, events, caps and property writes against a model of what must come out.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "element/harness.h"
#include "quell/settings.h"

namespace quell::test {
namespace {

class RandomStream {
 public:
  // A transparent element shows the order of the samples; any other, that they stay finite.
  RandomStream(unsigned seed, bool transparent)
      : random_(seed), transparent_(transparent), harness_(transparent ? "bypass=true" : "") {}

  void Step() {
    const unsigned choice = Below(100);
    if (choice < 64) return PushBuffer(0);
    if (choice < 68) return PushBuffer(GST_BUFFER_FLAG_DISCONT);
    if (choice < 72) return PushBuffer(GST_BUFFER_FLAG_GAP);
    if (choice < 86) return WriteProperty();
    if (choice < 89) return harness_.MoveTo(harness_.next_pts() + (41 + Below(999)) * GST_MSECOND);
    if (choice < 91) return Flush();

    if (choice < 94) {
      ChangeCaps();
    } else if (choice < 96) {
      harness_.SendSegment(Below(100) * GST_SECOND);
    } else if (choice < 98) {
      harness_.Send(gst_event_new_gap(harness_.next_pts(), GST_MSECOND));
      harness_.MoveTo(harness_.next_pts() + GST_MSECOND);
    } else {
      harness_.Send(gst_event_new_segment_done(GST_FORMAT_TIME, harness_.next_pts()));
    }
    EXPECT_EQ(harness_.events().back().frames_before, frames_.size()) << "step " << choice;
  }

  void FinishAndCheck() {
    const Signal& output = harness_.Finish();
    ASSERT_EQ(harness_.frames(), frames_.size());
    EXPECT_LE(LargestDifference(output, samples_), transparent_ ? 0 : 2);
    for (const auto& [buffer, first, frames] : harness_.outputs()) {
      Frame& last = frames_[first + frames - 1];
      ASSERT_NEAR(buffer->pts, frames_[first].pts, 2);
      ASSERT_NEAR(buffer->pts + buffer->duration, last.end, 3);
      ASSERT_EQ(GST_BUFFER_IS_DISCONT(buffer.get()), frames_[first].is_discont);
      ASSERT_TRUE(std::none_of(&frames_[first] + 1, &last + 1, std::mem_fn(&Frame::is_discont)));
    }
  }

 private:
  struct Frame {
    GstClockTime pts;
    GstClockTime end;
    bool is_discont;
  };

  unsigned Below(unsigned limit) { return random_() % limit; }
  template <typename Value>
  Value OneOf(std::initializer_list<Value> values) {
    return values.begin()[Below(values.size())];
  }

  void PushBuffer(guint flags) {
    const std::size_t frames = 1 + Below(OneOf({3U, 200U, 1500U}));
    const std::size_t count = frames * format_.channels;
    const Signal samples = flags == GST_BUFFER_FLAG_GAP
                               ? Signal(count)
                               : codec_.Quantize(Noise(count, -20.0 - Below(40), random_()));
    const GstClockTime pts = harness_.next_pts();
    for (std::size_t frame = 0; frame < frames; ++frame) {
      frames_.push_back({pts + Duration(frame, format_.rate),
                         pts + Duration(frame + 1, format_.rate),
                         frame == 0 && flags == GST_BUFFER_FLAG_DISCONT});
    }
    samples_.insert(samples_.end(), samples.begin(), samples.end());
    harness_.Push(samples, frames, flags);
    EXPECT_LE(Duration(frames_.size() - harness_.frames(), format_.rate), harness_.Latency());
  }

  void WriteProperty() {
    harness_.Set(OneOf({"audio-level-meta", "post-messages"}), OneOf({"true", "false"}));
    const SettingInfo& setting = AllSettings()[Below(AllSettings().size())];
    if (transparent_ && (setting.id == Setting::kBypass || setting.id == Setting::kOutput)) return;
    double value = setting.min + (setting.max - setting.min) * Below(9) / 8;
    if (setting.type != SettingType::kNumber) value = std::round(value);
    harness_.Set(setting.name, Settings().Set(setting.id, value).Text(setting.id));
  }

  void ChangeCaps() {
    format_ = {OneOf({GST_AUDIO_FORMAT_U8, GST_AUDIO_FORMAT_S16, GST_AUDIO_FORMAT_S24BE,
                      GST_AUDIO_FORMAT_S32, GST_AUDIO_FORMAT_F32, GST_AUDIO_FORMAT_F64BE}),
               OneOf({8000, 11025, 16000, 44100, 48000}),
               1 + (format_.channels + static_cast<int>(Below(2))) % 3,  // never the same
               OneOf({GST_AUDIO_LAYOUT_INTERLEAVED, GST_AUDIO_LAYOUT_NON_INTERLEAVED})};
    codec_ = Codec(format_);
    EXPECT_TRUE(harness_.SetFormat(format_));
  }

  void Flush() {
    harness_.Flush();
    harness_.SendSegment(Below(100) * GST_SECOND);
    frames_.resize(harness_.frames());
    samples_.resize(harness_.samples().size());
  }

  std::mt19937 random_;
  bool transparent_;
  Format format_;
  Codec codec_{format_};
  Harness harness_;
  std::vector<Frame> frames_;
  Signal samples_;
};

TEST(RandomStreams, KeepCountOrderTimestampsAndFiniteness) {
  for (unsigned seed = 1; seed <= 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    RandomStream stream(seed, seed % 2 == 0);
    for (int step = 0; step < 200; ++step) stream.Step();
    stream.FinishAndCheck();
  }
}

}  // namespace
}  // namespace quell::test
