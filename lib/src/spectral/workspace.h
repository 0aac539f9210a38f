#pragma once

#include <array>
#include <utility>

#include "simd/rows.h"

namespace quell {

// The rows that the stages hand each other within one frame. Nothing in them outlives the frame,
// so streams that take turns can use the same memory, and only their state competes for the cache.
// Rows are aligned and padded like `Rows`, but start with any content, margins included.
struct Workspace {
  static constexpr int kSpareRows = 4;

  static constexpr int Floats(int bins, int channels) {
    return kVectorFloats + (kSharedRows + kChannelRows * channels) * Stride(bins);
  }

  // One channel's view of `memory`, which is aligned and holds `Floats`.
  Workspace(float* memory, int bins, int channel) {
    const auto next = [&] { return std::exchange(memory, memory + Stride(bins)) + kVectorFloats; };
    for (float*& row : spare) row = next();
    for (float** row : {&power, &presence, &posterior, &prior}) *row = next();
    memory += channel * kChannelRows * Stride(bins);
    for (float** row : {&real, &imag, &gain}) *row = next();
  }

  // The spare rows in twos: each pair holds a transform's samples and a vector more.
  float* samples(int pair) const { return spare[2 * pair]; }

  // All channels take turns in these.
  std::array<float*, kSpareRows> spare;  // for the stage that is running
  float* power;                          // Y
  float* presence;   // p, where the method has one. It steers averaging and is no voice detector
  float* posterior;  // gamma
  float* prior;      // xi

  // Each channel has its own, since the link needs all gains before the first synthesis.
  float* real;
  float* imag;
  float* gain;  // G, before the floor and the cap at 1

 private:
  static constexpr int kSharedRows = kSpareRows + 4;
  static constexpr int kChannelRows = 3;
  static constexpr int Stride(int bins) { return Padded(bins) + kVectorFloats; }
};

// For a kernel that reads each bin's neighbours in a row that is written up to `Padded(bins)`.
inline void ClearEdges(float* row, int bins) { row[-1] = row[Padded(bins)] = 0; }

// A workspace with memory of its own, which starts full of `fill`.
class OwnWorkspace : private AlignedVector<float>, public Workspace {
 public:
  explicit OwnWorkspace(int bins, float fill = 0)
      : AlignedVector<float>(Floats(bins, 1), fill), Workspace(data(), bins, 0) {}
  OwnWorkspace(const OwnWorkspace&) = delete;
};

}  // namespace quell
