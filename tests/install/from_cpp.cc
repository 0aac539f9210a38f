// Succeeds if the C++ API links, and its exceptions reach an outside program.
#include <quell/suppressor.h>

#include <cstdlib>

int main() {
  try {
    quell::Suppressor suppressor;
    suppressor.Configure({.rate = 48000, .channels = 2});
    suppressor.Set(quell::Setting::kMaxAttenuation, 1000);
  } catch (const quell::Error& error) {
    if (error.status() == quell::Status::kBadValue) return EXIT_SUCCESS;
  }
  return EXIT_FAILURE;
}
