#pragma once

#include <cfenv>
#include <cstdint>

#if defined(__SSE_MATH__)
#include <xmmintrin.h>
#elif defined(__i386__)
#error "The x87 unit cannot flush denormals to zero: build with -msse2 -mfpmath=sse"
#endif

namespace quell {

// For its lifetime: round to nearest, no traps, and denormals count as zero, since decaying
// averages would otherwise cost a hundred times more. Restores the caller's mode.
class ScopedFloatMode {
 public:
  ScopedFloatMode() : saved_(Get()) { Enter(saved_); }
  ~ScopedFloatMode() { Set(saved_); }
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;

 private:
#if defined(__SSE_MATH__)
  using Mode = unsigned;
  // MXCSR: flush to zero, all exceptions masked, denormals are zero. Changing the sticky flags is
  // slow, so they stay.
  static void Enter(Mode saved) { Set(0x9FC0 | (saved & 0x3F)); }
  static Mode Get() { return _mm_getcsr(); }
  static void Set(Mode mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
  using Mode = std::uint64_t;
  static void Enter(Mode /*saved*/) { Set(1U << 24); }  // FPCR.FZ
  static Mode Get() {
    Mode mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void Set(Mode mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#elif defined(__ARM_FP)
  using Mode = std::uint32_t;
  static void Enter(Mode /*saved*/) { Set(1U << 24); }  // FPSCR.FZ
  static Mode Get() {
    Mode mode = 0;
    asm volatile("vmrs %0, fpscr" : "=r"(mode));
    return mode;
  }
  static void Set(Mode mode) { asm volatile("vmsr fpscr, %0" : : "r"(mode) : "memory"); }
#else
  // Standard C++ can set rounding and traps, but has no switch for denormals.
  using Mode = std::fenv_t;
  static void Enter(const Mode& /*saved*/) { std::fesetenv(FE_DFL_ENV); }
  static Mode Get() {
    Mode mode;
    std::fegetenv(&mode);
    return mode;
  }
  static void Set(const Mode& mode) { std::fesetenv(&mode); }
#endif

  Mode saved_;
};

}  // namespace quell
