#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "settings/tuning.h"
#include "simd/rows.h"
#include "spectral/framing.h"
#include "spectral/workspace.h"

namespace quell {

// A channel's estimators take turns in one set of rows, so a switch needs no allocation and an
// idle estimator no memory.
enum EstimateRow {
  kNoise,  // lambda, the noise power
  kFirstOwnRow,
};
inline constexpr int kEstimatorRows = 25;

// Tracks the noise power of one channel. Only the constructor may allocate.
class NoiseEstimator {
 public:
  NoiseEstimator(const Framing& framing, Rows& rows) : framing_(framing), rows_(rows) {}
  virtual ~NoiseEstimator() = default;

  virtual void Tune(const Tuning& tuning) = 0;
  // Starts from `rows[kNoise]`; all other rows are zeros. That is the first frame's power or, if
  // `settled`, another estimator's result, which needs no warm-up. `Update` follows.
  virtual void Start(bool settled) = 0;
  // Reads `power`. Writes `presence`, and its own a priori SNR to `prior`, if the method has them.
  virtual void Update(const Workspace& work) = 0;
  // Takes the place of `Update` while the estimate is frozen.
  virtual void Hold(const Workspace& /*work*/) {}
  // Whether it can read a frame whose window is partly outside the stream.
  virtual bool TakesPartialFrames() const { return false; }
  // Negative if the method has no voice detector.
  virtual float VoiceProbability() const { return -1; }

 protected:
  // How many hops come nearest to a duration; at least one.
  int Hops(double seconds) const {
    return std::max(1, static_cast<int>(std::lround(seconds / framing_.hop_seconds())));
  }
  int bins() const { return rows_.size(); }

  const Framing framing_;
  Rows& rows_;
};

using EstimatorFactory = std::unique_ptr<NoiseEstimator>(const Framing& framing, Rows& rows);

}  // namespace quell

// Ends an estimator's file: defines its factory, which picks the class built for this processor.
#define QUELL_EXPORT_ESTIMATOR(factory)                                         \
  HWY_EXPORT(factory);                                                          \
  std::unique_ptr<NoiseEstimator> factory(const Framing& framing, Rows& rows) { \
    return HWY_DYNAMIC_DISPATCH(factory)(framing, rows);                        \
  }
