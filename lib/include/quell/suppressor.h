#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "quell/audio.h"
#include "quell/error.h"
#include "quell/export.h"
#include "quell/settings.h"

namespace quell {

inline constexpr int kMinRate = 8000;
inline constexpr int kMaxRate = 192000;
inline constexpr int kMaxChannels = 64;

struct StreamFormat {
  int rate = 0;  ///< Hz
  int channels = 0;
  /// A promise that every block is a multiple of `hop()` frames. It saves one hop of delay.
  bool whole_hops = false;
};

/// What the suppressor last saw in its input. The values are always finite.
struct Meters {
  double voice_probability = 0;   ///< 0 to 1; above 0.5 someone is speaking
  double noise_level = kFloorDb;  ///< dBFS, where a full-scale square wave is 0
  double snr = 0;                 ///< dB, within ±`kMaxSnrDb`: recent speech over the noise

  static constexpr double kFloorDb = -127;
  static constexpr double kMaxSnrDb = 100;
};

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
  template <typename Value>
  void Set(Setting setting, Value value) {
    SetNumber(setting, static_cast<double>(value));
  }
  void Parse(std::string_view name, std::string_view text);
  /// Replaces all settings in one step: no hop sees a part of them.
  void SetAll(const Settings& settings);
  Settings settings() const noexcept;
  Meters meters() const noexcept;

  /// Allocates for a stream, with the `latency` now set, and discards any held audio. The noise
  /// estimate is kept if rate and channels stay. A bad format throws `Error` and changes nothing.
  void Configure(const StreamFormat& format);

  /// Replaces a block of any size by the cleaned audio of `delay()` frames earlier. A float that
  /// is not finite or lies beyond ±65536 counts as 0.
  Status Process(const AudioBlock& block) noexcept;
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

  /// The framing that a value of `latency` is rounded down to, in ms. No delay exceeds it.
  static double FramingMs(double latency_ms) noexcept;

 private:
  void SetNumber(Setting setting, double value);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace quell
