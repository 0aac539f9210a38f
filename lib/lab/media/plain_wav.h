#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "bytes.h"

namespace quell::lab {

// A mono 16-bit WAV file with the 44-byte header that even the simplest reader takes.
inline std::string PlainWav(std::span<const float> samples, int rate, float gain = 1) {
  const auto field = [](std::uint64_t value, int size) {
    return ToBytes(value, size, std::endian::little);
  };
  constexpr int kPcm = 1;
  const std::size_t size = 2 * samples.size();
  std::string file = "RIFF" + field(36 + size, 4) + "WAVEfmt " + field(16, 4) + field(kPcm, 2) +
                     field(1, 2) + field(rate, 4) + field(2 * rate, 4) + field(2, 2) +
                     field(16, 2) + "data" + field(size, 4);
  file.reserve(file.size() + size);
  for (const float sample : samples) {
    file += field(std::clamp(std::lrint(sample * (32768 * gain)), -32768L, 32767L), 2);
  }
  return file;
}

}  // namespace quell::lab
