/* The library without GStreamer, in the kind of callback that PortAudio, JACK or Core Audio calls.
 * A loop that makes noise stands in for the sound card. */
#include <math.h>
#include <quell/quell.h>
#include <stdio.h>
#include <stdlib.h>

enum { kRate = 48000, kChannels = 2, kPeriod = 480, kPeriods = 200 };

/* Runs on the audio thread. Processing does not allocate, lock or wait. */
static void on_audio(int16_t* samples, size_t frames, void* suppressor) {
  quell_process_s16(suppressor, samples, frames);
}

static double level_db(const int16_t* samples, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += pow(samples[i] / 32768.0, 2);
  return 10 * log10(sum / count);
}

int main(void) {
  /* The period is a whole number of 10 ms hops. Saying so saves a hop of delay. */
  quell_suppressor* suppressor = quell_create();
  if (!suppressor || quell_set(suppressor, "max-attenuation", 15) != QUELL_OK ||
      quell_configure(suppressor, kRate, kChannels, QUELL_WHOLE_HOPS) != QUELL_OK) {
    fprintf(stderr, "%s\n", quell_last_error());
    return EXIT_FAILURE;
  }
  printf("delay: %.1f ms\n", 1000.0 * quell_delay(suppressor) / kRate);

  int16_t samples[kPeriod * kChannels];
  const size_t count = sizeof samples / sizeof samples[0];
  for (int period = 0; period < kPeriods; ++period) {
    for (size_t i = 0; i < count; ++i) samples[i] = (int16_t)(rand() % 2001 - 1000);
    on_audio(samples, kPeriod, suppressor);
  }

  /* Meters and settings may be used from any thread, while the callback runs too. */
  printf("noise: %.1f dBFS in, %.1f dBFS out\n", quell_get_meters(suppressor).noise_level,
         level_db(samples, count));
  quell_destroy(suppressor);
  return EXIT_SUCCESS;
}
