#pragma once

#include <memory>

namespace quell {

// An unnormalised complex FFT of `size` points, by the library that the build chose. Arrays hold
// (real, imaginary) pairs, are aligned like `Rows` and are distinct. Threads may share one object.
class Fft {
 public:
  explicit Fft(int size);
  ~Fft();

  void Forward(const float* in, float* out) const;
  void Inverse(const float* in, float* out) const;

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

}  // namespace quell
