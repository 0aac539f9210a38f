// A program of its own, because it changes FFTW's global thread count.
#include <fftw3.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

#include "simd/rows.h"
#include "spectral/fft.h"

namespace quell::test {
namespace {

std::atomic<int> parallel_loops = 0;

void CountLoop(void* (*)(char*), char*, std::size_t, int, void*) { ++parallel_loops; }

TEST(AHostWithThreadedPlans, GetsNoneFromTransformsThatArePlannedAtOnce) {
  constexpr int kSize = 3072;
  fftwf_init_threads();
  fftwf_threads_set_callback(CountLoop, nullptr);
  fftwf_plan_with_nthreads(4);
  {
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) {
      thread = std::jthread([] {
        Rows arrays(2, 2 * kSize);
        for (int round = 0; round < 50; ++round) {
          const Fft fft(kSize);
          fft.Forward(arrays[0], arrays[1]);
          fft.Inverse(arrays[0], arrays[1]);
        }
      });
    }
  }
  EXPECT_EQ(parallel_loops, 0);

  Rows arrays(2, 2 * kSize);
  const auto complex = [&](int row) { return reinterpret_cast<fftwf_complex*>(arrays[row]); };
  fftwf_plan own = fftwf_plan_dft_1d(kSize, complex(0), complex(1), FFTW_FORWARD, FFTW_ESTIMATE);
  parallel_loops = 0;
  fftwf_execute(own);
  fftwf_destroy_plan(own);
  EXPECT_GT(parallel_loops, 0) << "the host's own plans are no longer threaded";
}

}  // namespace
}  // namespace quell::test
