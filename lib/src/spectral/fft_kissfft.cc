#include <kiss_fft.h>

#include <cstddef>
#include <vector>

#include "spectral/fft.h"

namespace quell {
namespace {

class Plan {
 public:
  Plan(int size, bool inverse) {
    std::size_t bytes = 0;
    kiss_fft_alloc(size, inverse, nullptr, &bytes);
    memory_.resize(bytes);
    config_ = kiss_fft_alloc(size, inverse, memory_.data(), &bytes);
  }

  void Run(const float* in, float* out) const {
    kiss_fft(config_, reinterpret_cast<const kiss_fft_cpx*>(in),
             reinterpret_cast<kiss_fft_cpx*>(out));
  }

 private:
  std::vector<std::byte> memory_;
  kiss_fft_cfg config_;
};

}  // namespace

struct Fft::Plans {
  explicit Plans(int size) : forward(size, false), inverse(size, true) {}

  Plan forward;
  Plan inverse;
};

Fft::Fft(int size) : plans_(std::make_unique<Plans>(size)) {}
Fft::~Fft() = default;

void Fft::Forward(const float* in, float* out) const { plans_->forward.Run(in, out); }
void Fft::Inverse(const float* in, float* out) const { plans_->inverse.Run(in, out); }

}  // namespace quell
