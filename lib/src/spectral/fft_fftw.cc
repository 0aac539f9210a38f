#include <fftw3.h>

#include <mutex>

#include "simd/rows.h"
#include "spectral/fft.h"

namespace quell {
namespace {

// FFTW has no const arrays, but an out-of-place complex transform leaves its input alone.
fftwf_complex* Complex(const float* pairs) {
  return reinterpret_cast<fftwf_complex*>(const_cast<float*>(pairs));
}

}  // namespace

struct Fft::Plans {
  fftwf_plan forward;
  fftwf_plan inverse;
};

Fft::Fft(int size) : plans_(std::make_unique<Plans>()) {
  // The planner is global, and other code in the process may be using it.
  static std::once_flag once;
  std::call_once(once, fftwf_make_planner_thread_safe);

  // FFTW_MEASURE would take up to a second, and make the output differ from run to run. So would
  // other code's wisdom, but FFTW uses only wisdom made with the same FFTW_CONSERVE_MEMORY flag.
  constexpr unsigned kFlags = FFTW_ESTIMATE | FFTW_CONSERVE_MEMORY;
  Rows arrays(2, 2 * size);
  const auto plan = [&](int sign) {
    return fftwf_plan_dft_1d(size, Complex(arrays[0]), Complex(arrays[1]), sign, kFlags);
  };
  // An application that asked for threaded plans must not get them on its audio thread. The
  // thread count is global too, and the planner's lock does not cover it.
  static std::mutex thread_count_mutex;
  const std::scoped_lock lock(thread_count_mutex);
  const int threads = fftwf_planner_nthreads();
  if (threads > 1) fftwf_plan_with_nthreads(1);
  *plans_ = {plan(FFTW_FORWARD), plan(FFTW_BACKWARD)};
  if (threads > 1) fftwf_plan_with_nthreads(threads);
}

Fft::~Fft() {
  fftwf_destroy_plan(plans_->forward);
  fftwf_destroy_plan(plans_->inverse);
}

void Fft::Forward(const float* in, float* out) const {
  fftwf_execute_dft(plans_->forward, Complex(in), Complex(out));
}

void Fft::Inverse(const float* in, float* out) const {
  fftwf_execute_dft(plans_->inverse, Complex(in), Complex(out));
}

}  // namespace quell
