// Uses every type that crosses the C++ API by value, and prints what it gets.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "quell/presets.h"
#include "quell/suppressor.h"

namespace {

// Ends the program if the library, in returning a value, writes past its end.
template <typename Make>
auto Checked(Make make) {
  using Value = decltype(make());
  constexpr unsigned char kGuard = 0xA5;
  std::vector<unsigned char> memory(sizeof(Value) + sizeof(double), kGuard);
  const Value* value = new (memory.data()) Value(make());
  if (memory.back() != kGuard) std::abort();
  return *value;
}

}  // namespace

int main() try {
  quell::Suppressor suppressor(Checked([] { return quell::LoadPreset("gentle"); }));
  suppressor.Set(quell::Setting::kLowCut, 80);
  suppressor.Configure({.rate = 16000, .channels = 1});

  std::minstd_rand random(1);
  std::vector<std::int16_t> samples(16000);
  for (std::int16_t& sample : samples) sample = static_cast<std::int16_t>(random() % 2001 - 1000);
  suppressor.Process(quell::AudioBlock::Interleaved(samples.data(), samples.size()));
  std::printf("noise %.1f, last %d\n", Checked([&] { return suppressor.meters(); }).noise_level,
              samples.back());

  const quell::Settings settings = Checked([&] { return suppressor.settings(); });
  for (const quell::SettingInfo& info : quell::AllSettings()) {
    std::printf("%s=%g\n", info.name, settings.Get(info.id));
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return EXIT_FAILURE;
}
