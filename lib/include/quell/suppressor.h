#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "quell/audio.h"
#include "quell/error.h"
#include "quell/export.h"
#include "quell/settings.h"

namespace quell {

inline constexpr int kMinRate = 8000;
inline constexpr int kMaxRate = 192000;
inline constexpr int kMaxChannels = 64;

/// The release of the library that is loaded: "0.2.0".
QUELL_API const char* Version() noexcept;

/// Later releases may add fields at the end.
struct StreamFormat {
  int rate = 0;  ///< Hz
  int channels = 0;
  /// A promise that every block is a multiple of `hop()` frames. It saves one hop of delay.
  bool whole_hops = false;
};

/// What the suppressor last saw in its input. The values are always finite. Later releases may add
/// fields at the end.
struct Meters {
  double voice_probability = 0;   ///< 0 to 1; above 0.5 someone is speaking
  double noise_level = kFloorDb;  ///< dBFS, where a full-scale square wave is 0
  double snr = 0;                 ///< dB, within ±`kMaxSnrDb`: recent speech over the noise

  static constexpr double kFloorDb = -127;
  static constexpr double kMaxSnrDb = 100;
};

/// The names of the loaded library's meters, in the order of `Meters`: "voice-probability", ...
QUELL_API std::span<const char* const> MeterNames() noexcept;

/// Removes noise from one stream of speech.
///
///     quell::Suppressor suppressor;
///     suppressor.Set(quell::Setting::kMaxAttenuation, 15);
///     suppressor.Configure({.rate = 48000, .channels = 1});
///     suppressor.Process(quell::AudioBlock::Interleaved(samples, frames));  // again and again
///
/// Settings and meters may be used from any thread at any time, and never block the audio
/// thread. The other calls belong to one thread at a time. Those marked `noexcept` do not
/// allocate, lock or do I/O.
class QUELL_API Suppressor {
 public:
  explicit Suppressor(const Settings& settings = {});
  Suppressor(Suppressor&& other) noexcept;
  Suppressor& operator=(Suppressor&& other) noexcept;
  ~Suppressor();

  /// A change takes effect at the next hop; one of `latency`, at the next `Configure`. A bad value
  /// throws `Error`, and the old one stays.
  void Set(Setting setting, SettingValue value);
  /// `Set` for the audio thread: it returns the failure, and never waits.
  Status TrySet(Setting setting, SettingValue value) noexcept;
  void Parse(std::string_view name, std::string_view text);
  template <typename Value = double>
  Value Get(Setting setting) const noexcept {
    return SettingValue(GetNumber(setting)).As<Value>();
  }

  /// Replaces all settings in one step: no hop sees a part of them. This call and `settings` may
  /// wait for each other.
  void SetAll(const Settings& settings);
  Settings settings() const;

  QUELL_INLINE Meters meters() const noexcept { return {meter(0), meter(1), meter(2)}; }
  /// By its index in `MeterNames()`; NaN past the last.
  double meter(std::size_t index) const noexcept;

  /// Allocates for a stream, with the `latency` now set, and discards any held audio. The noise
  /// estimate is kept if rate and channels stay. A bad format throws `Error` and changes nothing.
  QUELL_INLINE void Configure(const StreamFormat& format) {
    ConfigureStream(format.rate, format.channels, format.whole_hops);
  }

  /// Replaces a block of any size by the cleaned audio of `delay()` frames earlier. A float that
  /// is not finite or lies beyond ±65536 counts as 0.
  Status Process(const AudioBlock& block) noexcept;
  /// The same from one block to another of as many frames. Their types and layouts may differ,
  /// unless they share memory.
  Status Process(const InputBlock& input, const AudioBlock& output) noexcept;
  /// Ends a stream: fills `block`, which must have `delay()` frames, with the audio still held.
  /// Then it acts like `Flush`.
  Status Drain(const AudioBlock& block) noexcept;
  /// Discards the held audio and keeps the noise estimate. As after `Configure`, the next `delay()`
  /// frames of output are silence, and hops count from the next frame of input.
  void Flush() noexcept;
  /// Like `Flush`, and forgets the noise too.
  void Reset() noexcept;

  /// Frames by which the output lags the input; 0 until configured.
  std::size_t delay() const noexcept;
  /// Frames between two spectra; 0 until configured.
  std::size_t hop() const noexcept;
  /// `FramingMs` of the `latency` at the last `Configure`; 0 until configured.
  double framing_ms() const noexcept;

  /// The framing that a value of `latency` is rounded down to, in ms. No delay exceeds it.
  static double FramingMs(double latency_ms) noexcept;

 private:
  double GetNumber(Setting setting) const noexcept;
  void ConfigureStream(int rate, int channels, bool whole_hops);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace quell
