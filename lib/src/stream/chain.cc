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
      speech_(1, framing.bins()),
      cepstral_snr_(MakeCepstralSnr(framing)),
      omlsa_(MakeOmlsa(framing)),
      meter_(framing),
      settling_frames_(static_cast<int>(kSettlingSeconds / framing.hop_seconds())) {
  for (int index = 0; index < kEstimatorCount; ++index) {
    estimators_[index] = FactoryOf(static_cast<Estimator>(index))(framing, estimates_);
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
  StartEstimator(true);
}

void Chain::Reset() {
  tracked_frames_ = 0;
  meter_.Reset();
}

void Chain::Inherit(const Chain& other) {
  if (other.tracked_frames_ < other.settling_frames_) return;
  const int last = estimates_.size() - 1;
  const int other_last = other.estimates_.size() - 1;
  speech_.Fill(0, kPowerFloor);
  estimates_.Fill(kNoise, kPowerFloor);
  for (int k = 0; k <= last; ++k) {
    estimates_[kNoise][k] = other.noise()[(k * other_last + last / 2) / last];
  }
  StartEstimator(true);
  tracked_frames_ = settling_frames_;
}

void Chain::StartEstimator(bool settled) {
  estimates_.Clear(kFirstOwnRow);
  estimator().Start(settled);
}

void Chain::TrackNoise(const Workspace& work, bool whole) {
  if (tracked_frames_ == 0) {
    estimates_.Copy(kNoise, work.power);
    StartEstimator(false);
    speech_.Copy(0, work.power);  // the decision-directed rule starts from an SNR of 1
    cepstral_snr_->Reset();
    omlsa_->Reset();
  }
  if (!whole && !estimator().TakesPartialFrames()) return;
  if (tuning_.freeze && tracked_frames_ == settling_frames_) return estimator().Hold(work);
  estimator().Update(work);
  tracked_frames_ = std::min(tracked_frames_ + 1, settling_frames_);
}

void Chain::Update(const Workspace& work, bool whole) {
  TrackNoise(work, whole);
  const GainFrame frame = {work, estimates_.size(), noise(), tuning_.noise_scale, speech_[0]};

  if (tuning_.snr_estimator == SnrEstimator::kAuto) {
    AdoptSnr(frame);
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
