#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "settings/tuning.h"
#include "simd/rows.h"
#include "simd/scratch.h"
#include "spectral/framing.h"

namespace quell {

// The estimators of a channel take turns in one set of rows, so a switch needs no allocation.
enum EstimateRow {
  kNoise,  // lambda, the noise power
  kFirstOwnRow,
};
inline constexpr int kEstimatorRows = 25;  // IMCRA needs them all

// Tracks the noise power of one channel. Only the constructor may allocate.
class NoiseEstimator {
 public:
  NoiseEstimator(const Framing& framing, Rows& rows) : framing_(framing), rows_(rows) {}
  virtual ~NoiseEstimator() = default;

  virtual void Tune(const Tuning& tuning) = 0;
  // Starts from `rows[kNoise]`; all other rows are zeros. That is the first frame's power or, if
  // `settled`, another estimator's result, which needs no warm-up. `Update` follows.
  virtual void Start(bool settled) = 0;
  // Moves `rows[kNoise]` on by a frame. A method that has a speech presence probability writes it
  // to `presence`; it steers the averaging and is no voice detector.
  virtual void Update(ConstRow power, Row presence, Scratch scratch) = 0;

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
