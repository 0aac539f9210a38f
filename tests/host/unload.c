/* unload LIBRARY: a host that plans with FFTW after it has used and unloaded libquell, or the
 * LADSPA plugin. */
#include <dlfcn.h>
#include <fftw3.h>
#include <quell/quell.h>
#include <stdio.h>
#include <stdlib.h>

/* A plugin's handle finds the symbols of the libraries that it needs, too. */
#define CALL(library, function) ((__typeof__(&(function)))dlsym(library, #function))

int main(int argc, char** argv) {
  for (int round = 0; round < 2 && argc == 2; ++round) {
    void* library = dlopen(argv[1], RTLD_NOW);
    if (!library) return puts(dlerror()), EXIT_FAILURE;
    quell_suppressor* suppressor = CALL(library, quell_create)();
    if (CALL(library, quell_configure)(suppressor, 48000, 1, 0) != QUELL_OK) return EXIT_FAILURE;
    CALL(library, quell_destroy)(suppressor);
    dlclose(library);

    fftwf_complex data[64];
    fftwf_destroy_plan(fftwf_plan_dft_1d(64, data, data, FFTW_FORWARD, FFTW_ESTIMATE));
  }
  return argc == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
