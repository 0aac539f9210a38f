#include "denoise/classical.h"

#include <map>
#include <utility>

#include "denoise/voice_detector.h"
#include "estimators/table.h"
#include "gain/gain_chain.h"

namespace quell {
namespace {

class Chain {
 public:
  Chain(const Framing& framing, const Tuning& tuning)
      : rows_(kEstimatorRows, framing.bins()),
        gains_(framing, tuning),
        voice_detector_(framing),
        settling_(framing) {
    for (const auto& [name, make] : NoiseEstimators()) estimators_[name] = make(framing, rows_);
  }
  Chain(const Chain&) = delete;

  // A new estimator starts from the old one's noise.
  void Tune(const Tuning& tuning) {
    gains_.Tune(tuning);
    freeze_ = tuning.freeze;
    noise_scale_ = tuning.noise_scale;
    NoiseEstimator* chosen = estimators_.find(tuning.estimator)->second.get();
    chosen->Tune(tuning);
    if (std::exchange(estimator_, chosen) == chosen) return;
    settled() ? StartEstimator(true) : settling_.Start(false);
  }

  void Start(std::optional<ConstRow> noise) {
    settling_.Start(noise.has_value());
    voice_detector_.Reset();
    if (!noise) return;
    rows_.Copy(kNoise, noise->data());
    StartEstimator(true);
    gains_.Start(*noise);
  }

  void Update(ChannelFrame& frame, FrameObserver* observer, Scratch scratch) {
    const Row presence = scratch.TakeRow();
    const Row prior = scratch.TakeRow();
    const Row posterior = scratch.TakeRow();
    if (observer != nullptr) std::fill_n(presence.data(), presence.size(), 0.0F);
    if (settling_.frames() == 0) {
      rows_.Copy(kNoise, frame.power.data());
      StartEstimator(false);
      gains_.Start(frame.power);  // the decision-directed rule starts from an SNR of 1
    }
    // The power of a partial frame says too little about the noise.
    if (frame.whole && !(freeze_ && settled())) {
      estimator_->Update(frame.power, presence, scratch);
      settling_.Count();
    }
    gains_.Update(frame.power, noise(), std::nullopt, frame.gain, prior, posterior, scratch);
    frame.voice_probability = voice_detector_.Update(posterior, noise_scale_);
    if (observer != nullptr) observer->Observe({frame.power, noise(), presence, frame.gain});
  }

  ConstRow noise() const { return rows_.View(kNoise); }
  bool settled() const { return settling_.settled(); }

 private:
  void StartEstimator(bool settled) {
    rows_.Clear(kFirstOwnRow);
    estimator_->Start(settled);
  }

  Rows rows_;
  std::map<Estimator, std::unique_ptr<NoiseEstimator>> estimators_;
  NoiseEstimator* estimator_ = nullptr;
  GainChain gains_;
  VoiceDetector voice_detector_;
  Settling settling_;
  bool freeze_ = false;
  float noise_scale_ = 1;
};

class Classical final : public PerChannel<Chain> {
 public:
  using PerChannel::PerChannel;

  void Update(std::span<ChannelFrame> frames, FrameObserver* observer, Scratch scratch) override {
    for (ChannelFrame& frame : frames) at(frame.channel).Update(frame, observer, scratch);
  }
};

}  // namespace

std::unique_ptr<Method> MakeClassical(const Framing& framing, const Tuning& tuning, int channels) {
  return std::make_unique<Classical>(framing, tuning, channels);
}

}  // namespace quell
