// Writes the signal of the README's picture, synthetic vowels in hiss and key clicks, to a WAV
// file:
//   picture-signal noisy.wav && quell enhance noisy.wav clean.wav --plot docs/before-after.png
#include <fstream>

#include "lab/media/plain_wav.h"
#include "unit/signals.h"

int main(int argc, char** argv) {
  using namespace quell::test;
  constexpr int kRate = 16000;
  if (argc != 2) return 2;
  const Signal speech = Concat(Silence(0.6, kRate), Speech(2.8, kRate, -22));
  const Signal noisy = Add(Add(WhiteNoise(4, kRate, -40), KeyClicks(4, -36)), speech);
  return std::ofstream(argv[1], std::ios::binary) << quell::lab::PlainWav(noisy, kRate) ? 0 : 1;
}
