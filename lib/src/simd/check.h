#pragma once

#include <cstdio>
#include <cstdlib>

// A precondition. Debug and sanitizer builds test it; release builds only compile it.
#ifdef QUELL_CHECKS
#define QUELL_CHECK(condition) \
  ((condition) ? void() : quell::CheckFailed(__FILE__, __LINE__, #condition))
#else
#define QUELL_CHECK(condition) void(sizeof(condition))
#endif

// For a short loop over registers. Unrolled with checks on, kernels would take minutes to compile.
#ifdef QUELL_CHECKS
#define QUELL_UNROLL
#else
#define QUELL_UNROLL _Pragma("GCC unroll 16")
#endif

namespace quell {

[[noreturn]] inline void CheckFailed(const char* file, int line, const char* condition) {
  std::fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition);
  std::abort();
}

}  // namespace quell
