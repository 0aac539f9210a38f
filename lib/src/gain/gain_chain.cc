#include "gain/gain_chain.h"

namespace quell {

GainChain::GainChain(const Framing& framing, const Tuning& tuning)
    : tuning_(tuning),
      speech_(1, framing.bins()),
      cepstral_snr_(MakeCepstralSnr(framing)),
      omlsa_(MakeOmlsa(framing)) {}

void GainChain::Tune(const Tuning& tuning) {
  if (tuning.snr_estimator != tuning_.snr_estimator) cepstral_snr_->Reset();
  if (tuning.gain_rule != tuning_.gain_rule) omlsa_->Reset();
  tuning_ = tuning;
}

void GainChain::Start(ConstRow speech) {
  QUELL_CHECK(speech.size() == speech_.size());
  speech_.Copy(0, speech.data());
  cepstral_snr_->Reset();
  omlsa_->Reset();
}

void GainChain::Update(ConstRow power, ConstRow noise, std::optional<ConstRow> given_snr, Row gain,
                       Row prior, Row posterior, Scratch scratch) {
  QUELL_CHECK(power.size() == speech_.size() && noise.size() == speech_.size());
  QUELL_CHECK(given_snr.has_value() != tuning_.snr_estimator.has_value());
  const Powers powers = {power, noise, tuning_.noise_scale};
  const Row speech = speech_.View(0);

  if (given_snr) {
    AdoptSnr(powers, *given_snr, prior, posterior);
  } else {
    DecisionDirectedSnr(powers, speech, tuning_.snr_smoothing, prior, posterior);
    if (tuning_.snr_estimator == SnrEstimator::kCepstral) {
      cepstral_snr_->Estimate(powers, posterior, prior, scratch);
    }
  }

  if (tuning_.gain_rule == GainRule::kOmlsa) {
    omlsa_->Apply(powers, {prior, posterior}, tuning_.gain_floor, gain, speech);
  } else {
    ApplyGainRule(tuning_.gain_rule, powers, {prior, posterior}, gain, speech);
  }
}

}  // namespace quell
