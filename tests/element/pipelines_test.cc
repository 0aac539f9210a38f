// The element among others, in whole pipelines.

#include <gst/app/gstappsink.h>
#include <gst/rtp/rtp.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "element/harness.h"

namespace quell::test {
namespace {

// Plays a WAV file of `input` through `elements`.
class Pipeline {
 public:
  Pipeline(const Signal& input, const Format& format, const std::string& elements) {
    GstHarness* writer = gst_harness_new_parse(("wavenc ! filesink location=" + file_).c_str());
    const Codec codec(format);
    gst_harness_set_src_caps(writer, gst_audio_info_to_caps(&codec.info()));
    gst_harness_push(writer, codec.Encode(input));
    gst_harness_push_event(writer, gst_event_new_eos());
    gst_harness_teardown(writer);

    const std::string description = "filesrc location=" + file_ + " ! wavparse ! " + elements +
                                    " ! appsink name=end sync=false";
    pipeline_ = gst_parse_launch(description.c_str(), nullptr);
    gst_element_set_state(pipeline_, GST_STATE_PAUSED);
    EXPECT_EQ(gst_element_get_state(pipeline_, nullptr, nullptr, GST_CLOCK_TIME_NONE),
              GST_STATE_CHANGE_SUCCESS);
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() {
    gst_element_set_state(pipeline_, GST_STATE_NULL);
    gst_object_unref(pipeline_);
  }

  GstElement* get() const { return pipeline_; }

  std::vector<std::shared_ptr<GstBuffer>> Play() const {
    gst_element_set_state(pipeline_, GST_STATE_PLAYING);
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline_), "end");
    std::vector<std::shared_ptr<GstBuffer>> buffers;
    while (GstSample* sample = gst_app_sink_pull_sample(GST_APP_SINK(sink))) {
      buffers.emplace_back(gst_buffer_ref(gst_sample_get_buffer(sample)), gst_buffer_unref);
      gst_sample_unref(sample);
    }
    return buffers;
  }

 private:
  const std::string file_ = std::string(g_get_user_data_dir()) + "/input.wav";
  GstElement* pipeline_;
};

Signal Join(const std::vector<std::shared_ptr<GstBuffer>>& buffers, const Format& format) {
  const Codec codec(format);
  Signal joined;
  for (const auto& buffer : buffers) {
    const Signal samples = codec.Decode(buffer.get());
    joined.insert(joined.end(), samples.begin(), samples.end());
  }
  return joined;
}

TEST(WavFile, IsCleanedWithNoConverterAndNoLag) {
  for (const Format& format :
       {Format{GST_AUDIO_FORMAT_S16LE, 16000, 1}, Format{GST_AUDIO_FORMAT_S16LE, 44100, 2}}) {
    const Signal input = Codec(format).Quantize(NoisySpeech(2, format.rate, format.channels));
    const Signal output = Join(Pipeline(input, format, "noisesuppress").Play(), format);
    ASSERT_EQ(output.size(), input.size());
    const auto correlation = [&](int lag) {
      double sum = 0;
      for (std::size_t i = 8; i + 8 < input.size(); ++i) {
        sum += input[i] * output[i + lag * format.channels];
      }
      return sum;
    };
    for (const int lag : {-4, -1, 1, 4}) EXPECT_GT(correlation(0), correlation(lag)) << format;
    EXPECT_EQ(LargestDifference(output, Clean(input, "", format)), 0);
  }
}

TEST(TeeAndMixer, ShowNoComb) {
  const Format format = {.rate = 44100};
  Signal input = Noise(format.rate);
  const Pipeline pipeline(input, format,
                          "tee name=fork ! queue ! noisesuppress max-attenuation=0 ! mix. "
                          "fork. ! queue ! audiomixer name=mix");
  const Signal mixed = Join(pipeline.Play(), format);
  for (float& sample : input) sample *= 2;
  EXPECT_EQ(LargestDifference(mixed, input), 0);
}

TEST(FlushingSeek, GivesTheRestStampedFromThere) {
  const Signal input = Noise(4 * kRate);
  const Pipeline pipeline(input, {}, "noisesuppress bypass=true");
  ASSERT_TRUE(gst_element_seek_simple(pipeline.get(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                      3 * GST_SECOND));
  const auto buffers = pipeline.Play();
  EXPECT_EQ(LargestDifference(Join(buffers, {}), SignalView(input).last(kRate)), 0);
  EXPECT_EQ(buffers.at(0)->pts, 3 * GST_SECOND);
  EXPECT_TRUE(GST_BUFFER_IS_DISCONT(buffers.at(0).get()));
}

TEST(RtpPackets, AllCarryLevelAndVoiceFlag) {
  const Format format = {GST_AUDIO_FORMAT_S16LE, 16000, 1};
  const Pipeline pipeline(
      Concat(Noise(kRate, kNoiseUnderSpeechDb, 2), NoisySpeech(2)), format,
      "noisesuppress audio-level-meta=true ! opusenc complexity=0 ! rtpopuspay ! "
      R"(application/x-rtp,extmap-1=(string)<"",urn:ietf:params:rtp-hdrext:ssrc-audio-level,"vad=on">)");
  const auto packets = pipeline.Play();
  ASSERT_GE(packets.size(), 150);
  std::vector<int> levels[2];  // without voice, and with
  for (const auto& packet : packets) {
    GstRTPBuffer rtp = GST_RTP_BUFFER_INIT;
    ASSERT_TRUE(gst_rtp_buffer_map(packet.get(), GST_MAP_READ, &rtp));
    gpointer data = nullptr;
    if (gst_rtp_buffer_get_extension_onebyte_header(&rtp, 1, 0, &data, nullptr)) {
      const guint8 byte = *static_cast<guint8*>(data);
      levels[byte >> 7].push_back(byte & 0x7f);
    }
    gst_rtp_buffer_unmap(&rtp);
  }
  EXPECT_EQ(levels[0].size() + levels[1].size(), packets.size());
  ASSERT_GT(levels[0].size(), 5);
  ASSERT_GT(levels[1].size(), 5);
  EXPECT_LT(*std::min_element(levels[1].begin(), levels[1].end()), 30);
  EXPECT_GT(*std::max_element(levels[0].begin(), levels[0].end()), 45);
}

TEST(Lifecycle, AThousandElementsGiveTheSameOutput) {
  const Signal input = Noise(4 * kTenMs);
  const Signal expected = Clean(input);
  for (int cycle = 0; cycle < 1000; ++cycle) {
    ASSERT_EQ(LargestDifference(Clean(input), expected), 0) << cycle;
  }
}

TEST(Plugin, HasADebugCategory) {
  const Harness harness;
  g_autoptr(GSList) categories = gst_debug_get_all_categories();
  const auto compare_name = [](gconstpointer category, gconstpointer name) {
    return g_strcmp0(static_cast<const GstDebugCategory*>(category)->name,
                     static_cast<const gchar*>(name));
  };
  EXPECT_NE(g_slist_find_custom(categories, "noisesuppress", compare_name), nullptr);
}

}  // namespace
}  // namespace quell::test
