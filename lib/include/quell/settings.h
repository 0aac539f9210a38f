#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "quell/error.h"
#include "quell/export.h"

namespace quell {

enum class Estimator {
  kLearned,
  kRegional,
  kImcra,
  kMcra,
  kMinimumStatistics,
  kMmse,
  kSppMmse,
  kDeep
};
enum class GainRule { kAuto, kLsa, kOmlsa, kStsa, kWiener, kSubtraction };
enum class SnrEstimator { kAuto, kDecisionDirected, kCepstral };
enum class Output { kSpeech, kNoise };

enum class Setting {
  kEstimator,
  kGainRule,
  kSnrEstimator,
  kMaxAttenuation,
  kNoiseSmoothing,
  kSpectrumSmoothing,
  kSnrSmoothing,
  kImcraBias,
  kImcraThreshold,
  kRegionalLow,
  kRegionalHigh,
  kNoiseOffset,
  kLowCut,
  kLatency,
  kLinkChannels,
  kFreeze,
  kBypass,
  kOutput,
  kKeepMusic,
};
/// The settings that this header names. A later library has more: size by `AllSettings()`.
inline constexpr std::size_t kSettingCount = static_cast<std::size_t>(Setting::kKeepMusic) + 1;

/// The setting whose choice a value is.
constexpr Setting SettingOf(Estimator /*choice*/) { return Setting::kEstimator; }
constexpr Setting SettingOf(GainRule /*choice*/) { return Setting::kGainRule; }
constexpr Setting SettingOf(SnrEstimator /*choice*/) { return Setting::kSnrEstimator; }
constexpr Setting SettingOf(Output /*choice*/) { return Setting::kOutput; }

enum class SettingType { kNumber, kBoolean, kChoice };

struct Choice {
  const char* name;
  const char* description;
};

/// One row of the settings table. Every value is a double: a boolean is 0 or 1, and a choice is
/// its index. The strings live as long as the library.
struct SettingInfo {
  Setting id;
  const char* name;   ///< as in a launch line: "max-attenuation"
  const char* title;  ///< "Maximum attenuation"
  SettingType type;
  double min;
  double max;
  double default_value;
  const char* unit;  ///< "dB", or empty
  const char* description;
  std::span<const Choice> choices;
};

/// The settings table, in the order of `Setting`.
QUELL_API std::span<const SettingInfo> AllSettings() noexcept;
QUELL_API const SettingInfo& Describe(Setting setting) noexcept;
/// Throws `Error` if no setting has that name.
QUELL_API const SettingInfo& Describe(std::string_view name);

/// Whether an estimator uses a setting. One that it does not use is stored and ignored.
QUELL_API bool Applies(Setting setting, Estimator estimator) noexcept;
/// The hop at which an estimator's smoothing values are stated: that of its paper.
QUELL_API double ReferenceHopMs(Estimator estimator) noexcept;

/// What a setter takes: a number, a boolean or one of the enums above.
struct SettingValue {
  template <typename Value>
  SettingValue(Value value) noexcept : number(static_cast<double>(value)) {
    if constexpr (requires { SettingOf(value); }) choice_of = SettingOf(value);
  }

  /// The number as a `Value`.
  template <typename Value>
  Value As() const noexcept {
    if constexpr (std::is_enum_v<Value>) {
      return static_cast<Value>(static_cast<int>(number));
    } else {
      return static_cast<Value>(number);
    }
  }

  double number;
  std::optional<Setting> choice_of;  ///< for an enum, the one setting that takes it
};

/// A value for every setting, always within range.
class QUELL_API Settings {
 public:
  /// The object has room for this many settings, so that a new one does not change its size.
  static constexpr std::size_t kCapacity = 64;

  /// The defaults.
  Settings() noexcept;

  /// A value out of range, or another setting's enum, throws `Error` with the setting's name and
  /// range, and the old value stays.
  Settings& Set(Setting setting, SettingValue value);
  /// Takes text as a launch line has it: "0.9", "true", "imcra". The locale plays no part.
  Settings& Parse(std::string_view name, std::string_view text);

  template <typename Value = double>
  Value Get(Setting setting) const noexcept {
    return SettingValue(values_[static_cast<std::size_t>(setting)]).As<Value>();
  }
  /// The value as `Parse` reads it back.
  std::string Text(Setting setting) const;

  /// A copy in which `auto` and 0 are replaced by what they mean for the chosen estimator.
  Settings Resolved() const noexcept;

  bool operator==(const Settings&) const = default;

 private:
  friend class SharedSettings;

  std::array<double, kCapacity> values_{};
};

}  // namespace quell
