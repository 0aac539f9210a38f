#include "quell/suppressor.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>

#include "settings/shared_settings.h"
#include "simd/float_mode.h"
#include "stream/engine.h"

namespace quell {
namespace {

void CheckRange(const char* what, int value, int min, int max) {
  if (value >= min && value <= max) return;
  throw Error(Status::kBadFormat, std::string(what) + " must be from " + std::to_string(min) +
                                      " to " + std::to_string(max) + ", not " +
                                      std::to_string(value));
}

double Decibels(double power) { return 10 * std::log10(std::max(power, 1e-30)); }

}  // namespace

struct Suppressor::State {
  explicit State(const Settings& initial) : settings(initial) {}

  void ApplyChanges() noexcept {
    if (const auto changed = settings.Poll(applied_version)) {
      engine->Tune(Tuning(*changed, engine->framing()));
    }
  }

  void Publish(Levels levels) noexcept {
    voice_probability.store(levels.voice_probability, std::memory_order_relaxed);
    noise_power.store(levels.noise_power, std::memory_order_relaxed);
    speech_power.store(levels.speech_power, std::memory_order_relaxed);
  }

  SharedSettings settings;
  std::uint32_t applied_version = SharedSettings::kNoVersion;
  std::unique_ptr<Engine> engine;
  std::atomic<float> voice_probability = 0;
  std::atomic<float> noise_power = 0;
  std::atomic<float> speech_power = 0;
};

Suppressor::Suppressor(const Settings& settings) : state_(std::make_unique<State>(settings)) {}
Suppressor::Suppressor(Suppressor&& other) noexcept = default;
Suppressor& Suppressor::operator=(Suppressor&& other) noexcept = default;
Suppressor::~Suppressor() = default;

void Suppressor::SetNumber(Setting setting, double value) {
  state_->settings.Modify([&](Settings& settings) { settings.Set(setting, value); });
}

void Suppressor::Parse(std::string_view name, std::string_view text) {
  state_->settings.Modify([&](Settings& settings) { settings.Parse(name, text); });
}

void Suppressor::SetAll(const Settings& settings) {
  state_->settings.Modify([&](Settings& current) { current = settings; });
}

Settings Suppressor::settings() const noexcept { return state_->settings.Load(); }

Meters Suppressor::meters() const noexcept {
  const double noise = Decibels(state_->noise_power);
  return {
      state_->voice_probability, std::max(noise, Meters::kFloorDb),
      std::clamp(Decibels(state_->speech_power) - noise, -Meters::kMaxSnrDb, Meters::kMaxSnrDb)};
}

void Suppressor::Configure(const StreamFormat& format) {
  CheckRange("the sample rate", format.rate, kMinRate, kMaxRate);
  CheckRange("the number of channels", format.channels, 1, kMaxChannels);
  const ScopedFloatMode float_mode;
  const Settings current = settings();
  const Framing framing = Framing::ForLatency(format.rate, current.Get(Setting::kLatency));

  const Engine* old = state_->engine.get();
  const bool same_audio =
      old != nullptr && old->framing().rate == format.rate && old->channels() == format.channels;
  if (same_audio && old->framing() == framing && old->whole_hops() == format.whole_hops) {
    return Flush();
  }
  auto engine = std::make_unique<Engine>(framing, Tuning(current, framing), format.channels,
                                         format.whole_hops);
  if (same_audio) engine->Inherit(*old);
  state_->engine = std::move(engine);
  state_->applied_version = SharedSettings::kNoVersion;
}

Status Suppressor::Process(const AudioBlock& block) noexcept {
  Engine* engine = state_->engine.get();
  if (engine == nullptr) return Status::kNotConfigured;
  if (engine->whole_hops() && block.frames % hop() != 0) return Status::kPartialHop;

  const ScopedFloatMode float_mode;
  for (std::size_t done = 0; done < block.frames;) {
    // Only at the end of a hop, so that the output does not depend on how it was cut into blocks.
    if (block.frames - done >= engine->frames_to_hop()) state_->ApplyChanges();
    done += engine->Advance(block, done);
  }
  state_->Publish(engine->levels());
  return Status::kOk;
}

Status Suppressor::Drain(const AudioBlock& block) noexcept {
  if (state_->engine == nullptr) return Status::kNotConfigured;
  if (block.frames != delay()) return Status::kBadFormat;
  const ScopedFloatMode float_mode;
  state_->ApplyChanges();
  state_->engine->Drain(block);
  return Status::kOk;
}

void Suppressor::Flush() noexcept {
  if (state_->engine != nullptr) state_->engine->Flush();
}

void Suppressor::Reset() noexcept {
  if (state_->engine != nullptr) state_->engine->Reset();
  state_->Publish({});
}

std::size_t Suppressor::delay() const noexcept {
  return state_->engine != nullptr ? state_->engine->delay() : 0;
}

std::size_t Suppressor::hop() const noexcept {
  return state_->engine != nullptr ? state_->engine->framing().hop : 0;
}

double Suppressor::FramingMs(double latency_ms) noexcept {
  return Framing::RoundLatencyMs(latency_ms);
}

}  // namespace quell
