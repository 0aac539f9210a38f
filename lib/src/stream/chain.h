#pragma once

#include <array>
#include <memory>

#include "estimators/table.h"
#include "gain/stage.h"
#include "settings/tuning.h"
#include "simd/rows.h"
#include "stream/meter.h"

namespace quell {

// One channel from power spectrum to gain: noise estimator, a priori SNR, gain rule.
// Only the constructor allocates.
class Chain {
 public:
  Chain(const Framing& framing, const Tuning& tuning);
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;

  // A new estimator starts from the old one's noise.
  void Tune(const Tuning& tuning);
  // Forgets the noise.
  void Reset();
  // Starts from the noise of a chain with the same rate and another framing.
  void Inherit(const Chain& other);

  // From `work.power` to `work.gain`. A frame is not `whole` if part of its window lies outside
  // the stream; its power then says too little about the noise.
  void Update(const Workspace& work, bool whole = true);

  // After `Update`.
  const float* noise() const { return estimates_[kNoise]; }
  Levels levels() const { return meter_.levels(); }

 private:
  NoiseEstimator& estimator() { return *estimators_[static_cast<int>(tuning_.estimator)]; }
  void StartEstimator(bool settled);
  void TrackNoise(const Workspace& work, bool whole);

  Tuning tuning_;
  Rows estimates_;
  Rows speech_;
  std::array<std::unique_ptr<NoiseEstimator>, kEstimatorCount> estimators_;
  std::unique_ptr<GainStage> cepstral_snr_;
  std::unique_ptr<GainStage> omlsa_;
  Meter meter_;
  int settling_frames_;
  int tracked_frames_ = 0;  // stops at `settling_frames_`
};

}  // namespace quell
