#pragma once

#include <cstdint>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace quell {

// For its lifetime: round to nearest, no traps, and denormals count as zero, since decaying
// averages would otherwise cost a hundred times more. Restores the caller's mode and flags.
class ScopedFloatMode {
 public:
  ScopedFloatMode() : saved_(Get()) { Set(Ours(saved_)); }
  ~ScopedFloatMode() { Set(saved_); }
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;

 private:
#if defined(__SSE__)
  // MXCSR: flush to zero, all exceptions masked, denormals are zero. Changing the sticky flags is
  // slow, so they stay.
  static std::uint64_t Ours(std::uint64_t mode) { return 0x9FC0 | (mode & 0x3F); }
  static std::uint64_t Get() { return _mm_getcsr(); }
  static void Set(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static std::uint64_t Ours(std::uint64_t /*mode*/) { return 1U << 24; }  // FPCR.FZ
  static std::uint64_t Get() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void Set(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  static std::uint64_t Ours(std::uint64_t mode) { return mode; }
  static std::uint64_t Get() { return 0; }
  static void Set(std::uint64_t /*mode*/) {}
#endif

  std::uint64_t saved_;
};

}  // namespace quell
