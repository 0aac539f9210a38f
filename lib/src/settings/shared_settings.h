#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>

#include "quell/settings.h"

namespace quell {

// Settings that any thread may change and the audio thread reads without waiting. Each value is an
// atomic; a sequence lock keeps readers from seeing a part of a `SetAll`.
class SharedSettings {
 public:
  // No settings ever have this version.
  static constexpr std::uint64_t kNoVersion = 0;

  explicit SharedSettings(const Settings& settings) { SetAll(settings); }

  // Wait-free. The caller has checked the value.
  void Set(Setting setting, double value) noexcept {
    if (values_[static_cast<std::size_t>(setting)].exchange(value) != value) ++version_;
  }
  double Get(Setting setting) const noexcept { return values_[static_cast<std::size_t>(setting)]; }

  void SetAll(const Settings& settings) {
    const std::scoped_lock lock(mutex_);
    ++sequence_;
    std::copy_n(settings.values_.begin(), AllSettings().size(), values_.begin());
    ++sequence_;
    ++version_;
  }
  Settings GetAll() const {
    const std::scoped_lock lock(mutex_);
    return Copy();
  }

  // The settings, if they are newer than `seen` and no `SetAll` is under way. Wait-free.
  std::optional<Settings> Poll(std::uint64_t& seen) const noexcept {
    const std::uint64_t version = version_;
    if (version == seen) return std::nullopt;
    const std::uint32_t sequence = sequence_;
    const Settings settings = Copy();
    if (sequence % 2 != 0 || sequence_ != sequence) return std::nullopt;
    seen = version;
    return settings;
  }

 private:
  Settings Copy() const noexcept {
    Settings settings;
    std::copy_n(values_.begin(), AllSettings().size(), settings.values_.begin());
    return settings;
  }

  std::atomic<std::uint64_t> version_ = kNoVersion;
  std::atomic<std::uint32_t> sequence_ = 0;  // odd during a `SetAll`
  std::array<std::atomic<double>, Settings::kCapacity> values_{};
  mutable std::mutex mutex_;
};

}  // namespace quell
