/* Uses every type that crosses the C API, and prints what it gets. */
#include <quell/quell.h>
#include <stdio.h>
#include <stdlib.h>

enum { kRate = 16000 };

int main(void) {
  static int16_t samples[kRate];
  for (int i = 0; i < kRate; ++i) samples[i] = (int16_t)(rand() % 2001 - 1000);
  quell_suppressor* suppressor = quell_create();
  if (quell_load_preset(suppressor, "gentle", NULL) != QUELL_OK ||
      quell_configure(suppressor, kRate, 1, 0) != QUELL_OK ||
      quell_process_s16(suppressor, samples, kRate) != QUELL_OK) {
    return EXIT_FAILURE;
  }
  printf("noise %.1f, last %d\n", quell_get_meters(suppressor).noise_level, samples[kRate - 1]);

  for (size_t index = 0; quell_setting_name(index); ++index) {
    const quell_setting_info* info = quell_describe_setting(quell_setting_name(index));
    printf("%s=%g\n", info->name, info->default_value);
  }
  quell_destroy(suppressor);
  return EXIT_SUCCESS;
}
