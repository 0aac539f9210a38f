// Pushes hours of audio through one element as fast as it goes, checks every timestamp, and reports
// the peak memory after each hour.
//
//     long_stream [HOURS]

#include <gst/check/gstharness.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "unit/signals.h"

extern "C" {
GST_PLUGIN_STATIC_DECLARE(quell);
}

namespace {

// No buffer lasts a whole number of nanoseconds, so any summing of durations would drift.
constexpr int kRate = 44100;
constexpr guint64 kBufferFrames = 1024;
constexpr guint64 kHourFrames = guint64{3600} * kRate;

GstClockTime TimeOf(guint64 frame) { return gst_util_uint64_scale_int(frame, GST_SECOND, kRate); }

long PeakKib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER(quell);
  const int hours = argc > 1 ? std::stoi(argv[1]) : 10;
  const quell::test::Signal loop = quell::test::Add(quell::test::Speech(10, kRate, -22),
                                                    quell::test::WhiteNoise(10, kRate, -40));

  GstHarness* harness = gst_harness_new("noisesuppress");
  g_object_set(harness->element, "audio-level-meta", TRUE, "post-messages", TRUE, nullptr);
  gst_harness_set_src_caps_str(
      harness, "audio/x-raw, format=F32LE, layout=interleaved, rate=44100, channels=1");

  guint64 frames_in = 0;
  guint64 frames_out = 0;
  long wrong_times = 0;
  const auto check_output = [&] {
    while (GstBuffer* buffer = gst_harness_try_pull(harness)) {
      wrong_times += buffer->pts != TimeOf(frames_out);
      frames_out += gst_buffer_get_size(buffer) / sizeof(float);
      wrong_times += buffer->pts + buffer->duration != TimeOf(frames_out);
      gst_buffer_unref(buffer);
    }
  };

  long first_hour_kib = 0;
  for (int hour = 1; hour <= hours; ++hour) {
    for (; frames_in < hour * kHourFrames; frames_in += kBufferFrames) {
      const float* samples = &loop[frames_in % (loop.size() - kBufferFrames)];
      GstBuffer* buffer = gst_buffer_new_memdup(samples, kBufferFrames * sizeof(float));
      buffer->pts = TimeOf(frames_in);
      gst_harness_push(harness, buffer);
      check_output();
    }
    std::printf("hour %d: %ld KiB, %ld wrong timestamps\n", hour, PeakKib(), wrong_times);
    if (hour == 1) first_hour_kib = PeakKib();
  }
  const long growth_kib = PeakKib() - first_hour_kib;
  gst_harness_push_event(harness, gst_event_new_eos());
  check_output();
  gst_harness_teardown(harness);

  std::printf("%" G_GUINT64_FORMAT " frames in, %" G_GUINT64_FORMAT " out\n", frames_in,
              frames_out);
  return wrong_times == 0 && frames_in == frames_out && growth_kib < 256 ? EXIT_SUCCESS
                                                                         : EXIT_FAILURE;
}
