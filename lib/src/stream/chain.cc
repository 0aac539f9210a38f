#include "stream/chain.h"

#include <algorithm>

#include "gain/prior_snr.h"
#include "spectral/stft.h"

namespace quell {
namespace {

// An estimate younger than this is not worth freezing or handing on.
constexpr double kSettlingSeconds = 0.25;

}  // namespace

Chain::Chain(const Framing& framing, const Tuning& tuning)
    : tuning_(tuning),
      estimates_(kEstimatorRows, framing.bins()),
      rows_(kRowCount, framing.bins()),
      cepstral_snr_(MakeCepstralSnr(framing)),
      omlsa_(MakeOmlsa(framing)),
      meter_(framing),
      settling_frames_(static_cast<int>(kSettlingSeconds / framing.hop_seconds())) {
  for (int index = 0; index < kEstimatorCount; ++index) {
    estimators_[index] = Lookup(static_cast<Estimator>(index)).make(framing, estimates_);
  }
  estimator().Tune(tuning);
}

void Chain::Tune(const Tuning& tuning) {
  if (tuning.snr_estimator != tuning_.snr_estimator) cepstral_snr_->Reset();
  if (tuning.gain_rule != tuning_.gain_rule) omlsa_->Reset();
  const bool switched = tuning.estimator != tuning_.estimator;
  tuning_ = tuning;
  estimator().Tune(tuning);
  if (!switched) return;
  if (tracked_frames_ < settling_frames_) {
    tracked_frames_ = 0;
    return;
  }
  rows_.Copy(kPrior, noise());  // any row that the next frame overwrites will do
  StartEstimator(rows_[kPrior], true);
}

void Chain::Reset() {
  tracked_frames_ = 0;
  meter_.Reset();
}

void Chain::Inherit(const Chain& other) {
  if (other.tracked_frames_ < other.settling_frames_) return;
  const int last = rows_.size() - 1;
  const int other_last = other.rows_.size() - 1;
  rows_.Fill(kSpeech, kPowerFloor);
  rows_.Fill(kPrior, kPowerFloor);
  for (int k = 0; k <= last; ++k) {
    rows_[kPrior][k] = other.noise()[(k * other_last + last / 2) / last];
  }
  StartEstimator(rows_[kPrior], true);
  tracked_frames_ = settling_frames_;
}

void Chain::StartEstimator(const float* noise, bool settled) {
  estimates_.Clear();
  estimates_.Copy(kNoise, noise);
  estimator().Start(settled);
}

void Chain::TrackNoise(const float* power, bool whole) {
  if (tracked_frames_ == 0) {
    StartEstimator(power, false);
    rows_.Copy(kSpeech, power);  // the decision-directed rule starts from an SNR of 1
    cepstral_snr_->Reset();
    omlsa_->Reset();
  }
  if (!whole && !estimator().TakesPartialFrames()) return;
  if (tuning_.freeze && tracked_frames_ == settling_frames_) return estimator().Hold(power);
  estimator().Update(power);
  tracked_frames_ = std::min(tracked_frames_ + 1, settling_frames_);
}

void Chain::Update(const float* power, bool whole) {
  TrackNoise(power, whole);
  const GainFrame frame = {rows_.size(),      power,         noise(),      tuning_.noise_scale,
                           rows_[kPosterior], rows_[kPrior], rows_[kGain], rows_[kSpeech]};

  if (tuning_.snr_estimator == SnrEstimator::kAuto) {
    AdoptSnr(frame, estimates_[kOwnSnr]);
  } else {
    DecisionDirectedSnr(frame, tuning_.snr_smoothing);
    if (tuning_.snr_estimator == SnrEstimator::kCepstral) cepstral_snr_->Apply(frame, tuning_);
  }

  if (tuning_.gain_rule == GainRule::kOmlsa) {
    omlsa_->Apply(frame, tuning_);
  } else {
    ApplyGainRule(tuning_.gain_rule, frame);
  }
  meter_.Update(frame, estimator().VoiceProbability());
}

}  // namespace quell
