#include "network/features.h"

#include <algorithm>
#include <cmath>

#include "spectral/shared_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "network/features.cc"
#include <hwy/foreach_target.h>

#include "network/bands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// The level is that of 150 Hz to 3.4 kHz, which every rate has and rumble leaves alone.
constexpr int kLevelFirstBand = 3;
constexpr int kLevelBands = 40;
// Whatever is 60 dB under the level reads the same, so that an empty band looks like a missing one.
constexpr float kEmptyBelow = 1e-6F;

// A floor that falls quickly and rises slowly. Returns the log power's height over it.
HWY_INLINE V OverFloor(V log_power, float* floor, Features::Steps steps) {
  const V previous = Read(floor);
  const V step =
      hn::IfThenElse(log_power > previous, Splat(steps.floor_rise), Splat(steps.floor_fall));
  return log_power - SmoothInto(floor, log_power, 1.0F - step);
}

void UpdateFeatures(const BandTables& tables, ConstRow power, Features::Steps steps,
                    Features::Bands& bands, Rows& rows) {
  float* band_power = bands.log_power.data();
  AverageInBands(tables, power.data(), band_power);
  const float loudness = std::log(Sum(band_power + kLevelFirstBand, kLevelBands) / kLevelBands);
  bands.level = (1 - steps.level) * bands.level + steps.level * loudness;
  const float level = bands.level;
  const float empty = bands.empty_power = kEmptyBelow * std::exp(level);

  for (int b = 0; b < kBandSlots; b += kLanes) {
    const V log_power = Log(Read(band_power + b) + empty);
    Write(log_power, &bands.log_power[b]);
    Write(Scaled(log_power - level), &bands.inputs[b]);
    Write(Scaled(OverFloor(log_power, &bands.floor[b], steps)), &bands.inputs[kBandSlots + b]);
  }

  const int bins = rows.size();
  float* peakiness = rows[Features::kPeakiness];
  float* snr = rows[Features::kSnr];
  float* smoothed_snr = rows[Features::kSmoothedSnr];
  float* previous_snr = rows[Features::kPreviousSnr];
  float* neighbours_snr = rows[Features::kNeighboursSnr];
  float* floor = rows[Features::kFloor];
  for (int k = 0; k < bins; k += kLanes) {
    const V log_power = Log(Read(power + k) + empty);
    const V band = BandsToBins(tables, k)(bands.log_power.data());
    Write(Unpadded(Scaled(log_power - band), bins - k), peakiness + k);
    Write(Read(snr + k), previous_snr + k);
    Write(Unpadded(Scaled(OverFloor(log_power, floor + k, steps)), bins - k), snr + k);
  }
  for (int k = 0; k < bins; k += kLanes) {
    const V neighbours = Unpadded(0.5F * (Read(snr + k - 1) + Read(snr + k + 1)), bins - k);
    Write(neighbours, neighbours_snr + k);
    SmoothInto(smoothed_snr + k, 0.5F * (neighbours + Read(snr + k)), 1 - steps.snr);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(UpdateFeatures);

namespace {

constexpr double kLevelSeconds = 1.0;
constexpr double kFloorRiseSeconds = 1.5;
constexpr double kFloorFallSeconds = 0.15;
constexpr double kSnrSeconds = 0.025;
constexpr double kUsualHopSeconds = 0.01;

float Step(double seconds, const Framing& framing) {
  return static_cast<float>(-std::expm1(-framing.hop_seconds() / seconds));
}

}  // namespace

Features::Features(const Framing& framing)
    : tables_(SharedTable<BandTables>(framing)),
      bins_(kRows, std::min(static_cast<int>(std::ceil(kWidebandTopHz / framing.bin_hz())),
                            framing.bins() - 1)),
      steps_{Step(kLevelSeconds, framing), Step(kFloorRiseSeconds, framing),
             Step(kFloorFallSeconds, framing), Step(kSnrSeconds, framing)},
      hop_input_(static_cast<float>(2 * std::log(framing.hop_seconds() / kUsualHopSeconds))) {}

void Features::Reset() {
  frames_ = 0;
  bins_.Clear();
}

void Features::StartFrom(ConstRow noise) {
  constexpr float kFramesWorth = 50;
  Reset();
  Update(noise, false);
  frames_ = kFramesWorth;
}

void Features::Update(ConstRow power, bool keep_music) {
  QUELL_CHECK(power.size() > bins_.size());
  // At first each tracker is the plain mean of the frames so far. The count stops at 2^24.
  frames_ += 1;
  const auto warm = [least = 1 / frames_](float step) { return std::max(step, least); };
  const Steps steps = {warm(steps_.level), warm(steps_.floor_rise), warm(steps_.floor_fall),
                       warm(steps_.snr)};
  HWY_DYNAMIC_DISPATCH(UpdateFeatures)(*tables_, power, steps, bands_, bins_);
  bands_.inputs[kBands] = hop_input_;
  bands_.inputs[kBandSlots + kBands] = keep_music ? 1 : 0;
}

BinFeatures Features::bin_features() const {
  return {bins_.View(kPeakiness), bins_.View(kSnr), bins_.View(kSmoothedSnr),
          bins_.View(kPreviousSnr), bins_.View(kNeighboursSnr)};
}

}  // namespace quell
#endif
