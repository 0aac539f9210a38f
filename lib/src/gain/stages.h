// The steps from a noise estimate to a gain: a priori SNRs, then gain rules.
#pragma once

#include <memory>

#include "quell/settings.h"
#include "simd/scratch.h"
#include "spectral/framing.h"

namespace quell {

// What all of them read.
struct Powers {
  ConstRow noisy;     // Y
  ConstRow noise;     // lambda, before `noise_scale`
  float noise_scale;  // from `noise-offset`
};

struct Snrs {
  ConstRow prior;      // xi
  ConstRow posterior;  // gamma
};

// Ephraim and Malah 1984. `speech` is the previous frame's estimated speech power.
void DecisionDirectedSnr(Powers powers, ConstRow speech, float alpha, Row prior, Row posterior);
// For an a priori SNR from elsewhere, which does not yet allow for `noise_scale`.
void AdoptSnr(Powers powers, ConstRow given, Row prior, Row posterior);

class CepstralSnr {
 public:
  static constexpr int kScratchRows = 5;

  virtual ~CepstralSnr() = default;
  virtual void Reset() = 0;
  virtual void Estimate(Powers powers, ConstRow posterior, Row prior, Scratch scratch) = 0;
};
std::unique_ptr<CepstralSnr> MakeCepstralSnr(const Framing& framing);

// The rules that have no memory. `gain` is neither floored nor capped at 1; `speech` gets the
// estimated speech power.
void ApplyGainRule(GainRule rule, Powers powers, Snrs snrs, Row gain, Row speech);

class Omlsa {
 public:
  virtual ~Omlsa() = default;
  virtual void Reset() = 0;
  virtual void Apply(Powers powers, Snrs snrs, float floor, Row gain, Row speech) = 0;
};
std::unique_ptr<Omlsa> MakeOmlsa(const Framing& framing);

}  // namespace quell
