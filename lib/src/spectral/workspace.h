#pragma once

#include "spectral/stft.h"

namespace quell {

// A spectrum and room for its transform, for the lab.
struct OwnWorkspace {
  explicit OwnWorkspace(int bins)
      : memory(Scratch::Floats(Spectrum::kRows + Stft::kScratchRows, bins)),
        scratch(memory, bins),
        spectrum(scratch) {}
  OwnWorkspace(const OwnWorkspace&) = delete;

  float* samples(int pair) const {
    Scratch rest = scratch;
    float* first = rest.TakeSamples().data();
    return pair == 0 ? first : rest.TakeSamples().data();
  }

  AlignedVector<float> memory;
  Scratch scratch;
  Spectrum spectrum;
  float* real = spectrum.real.data();
  float* imag = spectrum.imag.data();
  float* power = spectrum.power.data();
};

}  // namespace quell
