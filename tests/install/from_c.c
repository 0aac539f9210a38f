/* Succeeds if the C API, as an outside program gets it, lowers a steady noise. */
#include <quell/quell.h>
#include <stdlib.h>

enum { kRate = 16000 };

int main(void) {
  static int16_t samples[kRate];
  quell_suppressor* suppressor = quell_create();
  if (quell_load_preset(suppressor, "gentle", NULL) != QUELL_OK) return EXIT_FAILURE;
  if (quell_configure(suppressor, kRate, 1, 0) != QUELL_OK) return EXIT_FAILURE;
  for (int i = 0; i < kRate; ++i) samples[i] = (int16_t)(rand() % 2001 - 1000);
  quell_process_s16(suppressor, samples, kRate);
  quell_destroy(suppressor);

  int mean = 0; /* of the magnitudes: 500 going in */
  for (int i = kRate / 2; i < kRate; ++i) mean += abs(samples[i]);
  mean /= kRate / 2;
  return mean > 10 && mean < 250 ? EXIT_SUCCESS : EXIT_FAILURE;
}
