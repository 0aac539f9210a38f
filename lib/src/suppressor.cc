#include "quell/suppressor.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <string>

#include "settings/allowed_values.h"
#include "settings/shared_settings.h"
#include "simd/float_mode.h"
#include "stream/engine.h"
#include "version.h"

namespace quell {
namespace {

void CheckRange(const char* what, int value, int min, int max) {
  if (value >= min && value <= max) return;
  throw Error(Status::kBadFormat, std::string(what) + " must be from " + std::to_string(min) +
                                      " to " + std::to_string(max) + ", not " +
                                      std::to_string(value));
}

// A program built for a later release may pass a type that this one lacks.
bool IsKnown(SampleType type) { return type >= SampleType::kInt16 && type <= SampleType::kDouble; }

double Decibels(double power) { return 10 * std::log10(std::max(power, 1e-30)); }

}  // namespace

const char* Version() noexcept { return kVersion; }

std::span<const char* const> MeterNames() noexcept {
  static constexpr const char* kNames[] = {"voice-probability", "noise-level", "snr"};
  return kNames;
}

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
  std::uint64_t applied_version = SharedSettings::kNoVersion;
  std::unique_ptr<Engine> engine;
  double framing_ms = 0;
  std::atomic<float> voice_probability = 0;
  std::atomic<float> noise_power = 0;
  std::atomic<float> speech_power = 0;
};

Suppressor::Suppressor(const Settings& settings) : state_(std::make_unique<State>(settings)) {}
Suppressor::Suppressor(Suppressor&& other) noexcept = default;
Suppressor& Suppressor::operator=(Suppressor&& other) noexcept = default;
Suppressor::~Suppressor() = default;

void Suppressor::Set(Setting setting, SettingValue value) {
  RequireAllowed(setting, value);
  state_->settings.Set(setting, value.number);
}

Status Suppressor::TrySet(Setting setting, SettingValue value) noexcept {
  const Status status = CheckValue(setting, value);
  if (status == Status::kOk) state_->settings.Set(setting, value.number);
  return status;
}

void Suppressor::Parse(std::string_view name, std::string_view text) {
  const Setting setting = Describe(name).id;
  Set(setting, Settings().Parse(name, text).Get(setting));
}

double Suppressor::GetNumber(Setting setting) const noexcept {
  return state_->settings.Get(setting);
}

void Suppressor::SetAll(const Settings& settings) { state_->settings.SetAll(settings); }
Settings Suppressor::settings() const { return state_->settings.GetAll(); }

double Suppressor::meter(std::size_t index) const noexcept {
  switch (index) {
    case 0:
      return state_->voice_probability;
    case 1:
      return std::max(Decibels(state_->noise_power), Meters::kFloorDb);
    case 2:
      return std::clamp(Decibels(state_->speech_power) - Decibels(state_->noise_power),
                        -Meters::kMaxSnrDb, Meters::kMaxSnrDb);
    default:
      return std::numeric_limits<double>::quiet_NaN();
  }
}

void Suppressor::ConfigureStream(int rate, int channels, bool whole_hops) {
  CheckRange("the sample rate", rate, kMinRate, kMaxRate);
  CheckRange("the number of channels", channels, 1, kMaxChannels);
  const ScopedFloatMode float_mode;
  const Settings current = settings();
  const Framing framing = Framing::ForLatency(rate, current.Get(Setting::kLatency));

  const Engine* old = state_->engine.get();
  const bool same_audio =
      old != nullptr && old->framing().rate == rate && old->channels() == channels;
  if (same_audio && old->framing() == framing && old->whole_hops() == whole_hops) {
    return Flush();
  }
  auto engine = std::make_unique<Engine>(framing, Tuning(current, framing), channels, whole_hops);
  if (same_audio) engine->Inherit(*old);
  state_->engine = std::move(engine);
  state_->framing_ms = FramingMs(current.Get(Setting::kLatency));
  state_->applied_version = SharedSettings::kNoVersion;
}

Status Suppressor::Process(const AudioBlock& block) noexcept {
  return Process(InputBlock::Of(block), block);
}

Status Suppressor::Process(const InputBlock& input, const AudioBlock& output) noexcept {
  Engine* engine = state_->engine.get();
  if (engine == nullptr) return Status::kNotConfigured;
  if (input.frames != output.frames || !IsKnown(input.type) || !IsKnown(output.type)) {
    return Status::kBadFormat;
  }
  if (engine->whole_hops() && input.frames % hop() != 0) return Status::kPartialHop;

  const ScopedFloatMode float_mode;
  for (std::size_t done = 0; done < input.frames;) {
    // Settings change only at the end of a hop, so that the block size does not affect the output.
    if (input.frames - done >= engine->frames_to_hop()) state_->ApplyChanges();
    done += engine->Advance(input, output, done);
  }
  state_->Publish(engine->levels());
  return Status::kOk;
}

Status Suppressor::Drain(const AudioBlock& block) noexcept {
  if (state_->engine == nullptr) return Status::kNotConfigured;
  if (block.frames != delay() || !IsKnown(block.type)) return Status::kBadFormat;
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

double Suppressor::framing_ms() const noexcept { return state_->framing_ms; }

double Suppressor::FramingMs(double latency_ms) noexcept {
  return Framing::RoundLatencyMs(latency_ms);
}

}  // namespace quell
