// A program of its own, because it replaces the C library's allocator and its mutex lock.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <malloc.h>
#include <pthread.h>
#include <ucontext.h>

#include <cfenv>

#include "quell/quell.h"
#include "streams.h"

namespace {
long allocations = 0;
long locks = 0;
}  // namespace

extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
void* malloc(std::size_t size) noexcept { return ++allocations, __libc_malloc(size); }
void* calloc(std::size_t count, std::size_t size) noexcept {
  return ++allocations, __libc_calloc(count, size);
}
void* realloc(void* memory, std::size_t size) noexcept {
  return ++allocations, __libc_realloc(memory, size);
}
void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return ++allocations, __libc_memalign(alignment, size);
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return memalign(alignment, size);
}
int posix_memalign(void** memory, std::size_t alignment, std::size_t size) noexcept {
  *memory = memalign(alignment, size);
  return *memory != nullptr ? 0 : ENOMEM;
}
int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  static void* real = nullptr;
  if (real == nullptr) real = dlsym(RTLD_NEXT, "pthread_mutex_lock");
  return ++locks, reinterpret_cast<int (*)(pthread_mutex_t*)>(real)(mutex);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
}

namespace quell::test {
namespace {

const int kEstimators = static_cast<int>(Describe(Setting::kEstimator).choices.size());

TEST(RealTime, ProcessingNeverAllocatesAtAnyRateLatencyOrSetting) {
  std::mt19937 random(1);
  for (const int rate : {8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 88200,
                         96000, 128000, 176400, 192000}) {
    const Signal noise = WhiteNoise(0.1, rate, -30);
    for (const int latency : {8, 16, 20, 32}) {
      Suppressor suppressor(Settings().Set(Setting::kLatency, latency));
      const long before_configuring = allocations;
      suppressor.Configure({rate, 2});
      ASSERT_GT(allocations, before_configuring) << "the counter is not in place";

      Signal block = noise;
      const long before = allocations;
      for (int step = 0; step < 3 * kEstimators; ++step) {
        suppressor.SetAll(RandomSettings(random).Set(Setting::kEstimator, step % kEstimators));
        std::ranges::copy(noise, block.begin());
        suppressor.Process(AudioBlock::Interleaved(block.data(), block.size() / 2));
        suppressor.meters();
      }
      suppressor.Drain(AudioBlock::Interleaved(block.data(), suppressor.delay()));
      suppressor.Reset();
      ASSERT_EQ(allocations, before) << rate << " Hz, " << latency << " ms";
    }
  }
}

TEST(RealTime, SettingAValueAndProcessingNeitherLockNorAllocate) {
  quell_suppressor* from_c = quell_create();
  Suppressor suppressor;
  const long before_configuring = locks;
  suppressor.Configure({16000, 1});
  ASSERT_GT(locks, before_configuring) << "the counter is not in place";

  Signal block = WhiteNoise(0.1, 16000, -30);
  const long before = locks + allocations;
  for (const SettingInfo& setting : AllSettings()) {
    suppressor.Set(setting.id, setting.max);
    suppressor.Process(AudioBlock::Interleaved(block.data(), block.size()));
    suppressor.TrySet(setting.id, setting.default_value);
    suppressor.TrySet(setting.id, suppressor.Get(setting.id) + 1000);
    quell_try_set(from_c, setting.name, setting.max + 1);
  }
  quell_try_set(from_c, "no-such-setting", 0);
  EXPECT_EQ(locks + allocations, before);
  quell_destroy(from_c);
}

// Within a tenth of the figures in docs/results.md.
TEST(RealTime, AMono48kHzStreamHoldsTheDocumentedMemory) {
  const auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  for (const auto& [latency, kibibytes] : {std::pair{8, 149}, {20, 151}, {32, 196}}) {
    const Settings settings = Settings().Set(Setting::kLatency, latency);
    const std::size_t with_none = in_use();
    Suppressor first(settings);
    first.Configure({48000, 1});
    const std::size_t with_one = in_use();
    Suppressor second(settings);
    second.Configure({48000, 1});
    const std::size_t own = in_use() - with_one;
    EXPECT_LT(own, 1.1 * kibibytes * 1024) << latency;
    EXPECT_GT(with_one - with_none, own + 8 * 1024) << "the tables are not shared";
    RecordProperty("bytes_at_" + std::to_string(latency) + "_ms", static_cast<int>(own));
  }
}

TEST(RealTime, ProcessingTakesUnder64KiBOfStack) {
  constexpr std::ptrdiff_t kLimit = std::ptrdiff_t{64} * 1024;
  constexpr char kUntouched = 0x5A;
  static Suppressor suppressor;
  static Signal block;
  std::mt19937 random(1);
  for (int trial = 0; trial < 8 * kEstimators; ++trial) {
    const int rate = 8000 + static_cast<int>(random() % 184001);
    suppressor.SetAll(RandomSettings(random).Set(Setting::kEstimator, trial % kEstimators));
    suppressor.Configure({rate, 2});
    block = WhiteNoise(0.2, rate, -30);

    std::vector<char> stack(4 * kLimit, kUntouched);
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = {.ss_sp = stack.data(), .ss_flags = 0, .ss_size = stack.size()};
    callee.uc_link = &caller;
    makecontext(
        &callee,
        [] { suppressor.Process(AudioBlock::Interleaved(block.data(), block.size() / 2)); }, 0);
    swapcontext(&caller, &callee);
    const auto used =
        stack.end() - std::ranges::find_if(stack, [](char byte) { return byte != kUntouched; });
    ASSERT_GT(used, 0);
    ASSERT_LT(used, kLimit) << rate << " Hz";
  }
}

TEST(RealTime, TheCallersFloatingPointModeNeitherChangesNorMatters) {
  const Signal input = WhiteNoise(0.2, 16000, -30);
  const Signal expected = Clean(input, 16000);
  std::fesetround(FE_UPWARD);
  const Signal output = Clean(input, 16000);
  volatile float tiny = 1e-38F;
  const volatile float denormal = tiny / 64;
  volatile float one = 1;
  const volatile float rounded_up = one + tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_GT(rounded_up, 1);
  EXPECT_GT(denormal, 0);
  EXPECT_EQ(output, expected);
}

}  // namespace
}  // namespace quell::test
