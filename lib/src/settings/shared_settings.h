#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <thread>

#include "quell/settings.h"

namespace quell {

// Settings that any thread may change and the audio thread reads without waiting: a sequence lock.
// The version is odd while a write is under way.
class SharedSettings {
 public:
  // No settings ever have this version.
  static constexpr std::uint32_t kNoVersion = 1;

  explicit SharedSettings(const Settings& settings) { Store(settings); }

  // Calls `change` on a copy, and publishes it unless that throws or changes nothing.
  template <typename Change>
  void Modify(Change change) {
    const std::scoped_lock lock(writers_);
    const Settings before = Copy();
    Settings after = before;
    change(after);
    if (after != before) Store(after);
  }

  // The settings, if they are newer than `seen` and nobody is writing. Never waits.
  std::optional<Settings> Poll(std::uint32_t& seen) const noexcept {
    const std::uint32_t version = version_.load();
    if (version == seen || version % 2 != 0) return std::nullopt;
    const Settings settings = Copy();
    if (version_.load() != version) return std::nullopt;
    seen = version;
    return settings;
  }

  Settings Load() const noexcept {
    for (std::uint32_t seen = kNoVersion;; std::this_thread::yield()) {
      if (const auto settings = Poll(seen)) return *settings;
    }
  }

 private:
  Settings Copy() const noexcept {
    Settings settings;
    for (std::size_t i = 0; i < kSettingCount; ++i) settings.values_[i] = values_[i].load();
    return settings;
  }

  void Store(const Settings& settings) noexcept {
    ++version_;
    for (std::size_t i = 0; i < kSettingCount; ++i) {
      values_[i].store(settings.values_[i], std::memory_order_release);
    }
    ++version_;
  }

  std::atomic<std::uint32_t> version_ = 0;
  std::array<std::atomic<double>, kSettingCount> values_{};
  std::mutex writers_;
};

}  // namespace quell
