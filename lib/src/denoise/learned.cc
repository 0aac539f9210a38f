#include "denoise/learned.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "gain/gain_chain.h"
#include "network/fine_features.h"
#include "network/network.h"
#include "spectral/stft.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "denoise/learned.cc"
#include <hwy/foreach_target.h>

#include "network/bands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// What `deep` adds to the log odds of its lowest bins. Its `outputs` lie like the `features`, and
// are their factors; but the first is an offset.
void WeighFineBins(ConstRow outputs, const float* features, float* log_odds) {
  const hn::CappedTag<float, kStripBins> strip;
  for (int k = 0; k < kFineBins; k += hn::MaxLanes(strip)) {
    const int first = k / kStripBins * kStripBins * kFineFeatures + k % kStripBins;
    auto sum = hn::LoadU(strip, outputs + first);
    for (int i = first + kStripBins; i < first + kStripBins * kFineFeatures; i += kStripBins) {
      sum = hn::MulAdd(hn::LoadU(strip, outputs + i), hn::LoadU(strip, features + i), sum);
    }
    hn::StoreU(sum, strip, log_odds + k);
  }
}

// The probability that each bin holds speech. The network's `outputs` are, per band, an offset to
// the log odds and then a factor for each bin feature. `fine_odds` may be empty.
void WeighBins(const BandTables& tables, ConstRow outputs, BinFeatures features,
               std::span<const float> fine_odds, float bias, Row presence) {
  constexpr float kLargestLogOdds = 14;
  const auto sigmoid = [](V log_odds) HWY_ATTR {
    return 1.0F / (1.0F + Exp(hn::Neg(Between(log_odds, -kLargestLogOdds, kLargestLogOdds))));
  };
  int k = 0;
  for (; k < features[0].size(); k += kLanes) {
    const BandsToBins at_bins(tables, k);
    V log_odds = at_bins(outputs.data()) + bias;
    if (k < std::ssize(fine_odds)) log_odds = log_odds + Read(&fine_odds[k]);
    for (int i = 0; i < kBinFeatures; ++i) {
      const V factor = at_bins(outputs + (i + 1) * kBandSlots);
      log_odds = hn::MulAdd(factor, Read(features[i] + k), log_odds);
    }
    Write(sigmoid(log_odds), presence + k);
  }
  for (; k < presence.size(); k += kLanes) {
    Write(sigmoid(BandsToBins(tables, k)(outputs.data()) + bias), presence + k);
  }
}

void TrackNoise(ConstRow power, ConstRow presence, float smoothing, Row noise) {
  for (int k = 0; k < noise.size(); k += kLanes) {
    const V p = Read(presence + k);
    const V removed = AtLeast((1.0F - p) * Read(power + k), kPowerFloor);
    Write(SmoothUnlessPresent(Read(noise + k), removed, smoothing, p), noise + k);
  }
}

// Shares each bin's power between speech and noise by `presence`, and smooths each part. Their
// ratio is an a priori SNR, whose Wiener gain, with no smoothing, is `presence` again.
void SmoothSnr(ConstRow power, ConstRow presence, float speech_smoothing, float noise_smoothing,
               Row speech, Row noise, Row snr) {
  constexpr float kLargestFluctuation = 8;  // steady noise exceeds it in 1 bin of 3000
  for (int k = 0; k < snr.size(); k += kLanes) {
    const V p = Read(presence + k);
    const V y = Read(power + k);
    const V noise_part = SmoothInto(noise + k, (1.0F - p) * y, noise_smoothing);
    // As with any tracker, what a slow noise estimate cannot account for stays.
    const V kept = hn::Max(p * y, y - kLargestFluctuation * noise_part);
    Write(AtMost(SmoothInto(speech + k, kept, speech_smoothing) / noise_part, 1e12F), snr + k);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(WeighFineBins);
HWY_EXPORT(WeighBins);
HWY_EXPORT(TrackNoise);
HWY_EXPORT(SmoothSnr);

namespace {

enum { kBandLayer, kFineLayer };      // among the inputs, and among the outputs
constexpr int kVoiceOutput = kBands;  // the spare slot among the offsets
// The noise estimate that meters, `freeze` and the classical chain get is at least this smooth.
constexpr double kLeastNoiseSmoothing = 0.9;

// The settings that route the network's output through the classical gain stages.
bool NeedsGainChain(const Tuning& tuning) {
  return tuning.smooths || tuning.snr_estimator || tuning.gain_rule != GainRule::kWiener;
}

class Channel {
 public:
  Channel(const Framing& framing, const Tuning& tuning)
      : tuning_(tuning),
        features_(framing),
        fine_features_(framing),
        learned_(LearnedModel()),
        deep_(DeepModel()),
        hops_per_step_(HopsPerNetworkStep(framing)),
        least_smoothing_(
            Rescale(kLeastNoiseSmoothing, ReferenceHopMs(Estimator::kLearned), framing)),
        rows_(kRows, framing.bins()),
        gains_(framing, tuning),
        settling_(framing) {}

  void Tune(const Tuning& tuning) {
    if (!NeedsGainChain(tuning_) || tuning.snr_estimator != tuning_.snr_estimator) {
      chain_started_ = false;
    }
    const bool other_model = tuning.estimator != tuning_.estimator;
    tuning_ = tuning;
    if (other_model) ResetNetwork();
    log_odds_bias_ = -std::log(tuning.noise_scale);
    gains_.Tune(tuning);
  }

  void Start(std::optional<ConstRow> noise) {
    settling_.Start(noise.has_value());
    ResetNetwork();
    chain_started_ = false;
    frames_ = noise ? kManyFrames : 0;
    if (!noise) return features_.Reset();
    rows_.Copy(kNoise, noise->data());
    features_.StartFrom(*noise);
  }

  // Returns the network if its step is due at this hop, or else null.
  Network* Listen(const ChannelFrame& frame) {
    features_.Update(frame.power, tuning_.keep_music);
    if (is_deep()) fine_features_.Update(frame.real, frame.imag, features_);
    if (hops_to_step_-- > 0) return nullptr;
    hops_to_step_ = hops_per_step_ - 1;
    network().SetInput(kBandLayer, features_.inputs());
    if (is_deep()) deep_.SetInput(kFineLayer, fine_features_.inputs());
    return &network();
  }

  // After the step.
  void Decide(ChannelFrame& frame, FrameObserver* observer, Scratch scratch) {
    const bool chained = NeedsGainChain(tuning_);
    const Row presence = chained ? scratch.TakeRow() : frame.gain;
    FindPresence(chained ? 0 : log_odds_bias_, presence);
    frame.voice_probability = 1 / (1 + std::exp(-network().output(kBandLayer)[kVoiceOutput]));

    if (frames_ == 0) rows_.Copy(kNoise, frame.power.data());
    if (!(tuning_.freeze && settled())) {
      frames_ = std::min(frames_ + 1, kManyFrames);
      settling_.Count();
      const float smoothing = WarmedUp(std::max(tuning_.noise_smoothing, least_smoothing_));
      HWY_DYNAMIC_DISPATCH(TrackNoise)(frame.power, presence, smoothing, rows_.View(kNoise));
    }
    if (chained) RunGainChain(frame, presence, scratch);
    if (observer != nullptr) observer->Observe({frame.power, noise(), presence, frame.gain});
  }

  ConstRow noise() const { return rows_.View(kNoise); }
  bool settled() const { return settling_.settled(); }

 private:
  static constexpr int kManyFrames = 1000;
  enum { kNoise, kRecentNoise, kRecentSpeech, kRows };

  bool is_deep() const { return tuning_.estimator == Estimator::kDeep; }
  Network& network() { return is_deep() ? deep_ : learned_; }

  void ResetNetwork() {
    network().Reset();
    fine_features_.Reset();
    hops_to_step_ = 0;
  }

  void FindPresence(float bias, Row presence) {
    std::array<float, kFineBins> fine_odds;
    if (is_deep()) {
      HWY_DYNAMIC_DISPATCH(WeighFineBins)
      (deep_.output(kFineLayer), fine_features_.inputs().data(), fine_odds.data());
    }
    HWY_DYNAMIC_DISPATCH(WeighBins)
    (features_.tables(), network().output(kBandLayer), features_.bin_features(),
     std::span(fine_odds).first(is_deep() ? kFineBins : 0), bias, presence);
  }

  // At first each average is the plain mean of the frames so far.
  float WarmedUp(float smoothing) const {
    return std::min(smoothing, 1 - 1.0F / static_cast<float>(frames_));
  }

  void RunGainChain(const ChannelFrame& frame, ConstRow presence, Scratch scratch) {
    if (!std::exchange(chain_started_, true)) {
      gains_.Start(frame.power);
      rows_.Copy(kRecentNoise, rows_[kNoise]);
      rows_.Fill(kRecentSpeech, 0);
    }
    const Row prior = scratch.TakeRow();
    const Row posterior = scratch.TakeRow();
    std::optional<ConstRow> own_snr;
    if (!tuning_.snr_estimator) {
      HWY_DYNAMIC_DISPATCH(SmoothSnr)
      (frame.power, presence, WarmedUp(tuning_.snr_smoothing), WarmedUp(tuning_.noise_smoothing),
       rows_.View(kRecentSpeech), rows_.View(kRecentNoise), prior);
      own_snr = prior;
    }
    gains_.Update(frame.power, noise(), own_snr, frame.gain, prior, posterior, scratch);
  }

  Tuning tuning_;
  Features features_;
  FineFeatures fine_features_;
  Network learned_;
  Network deep_;
  int hops_per_step_;
  int hops_to_step_ = 0;
  float least_smoothing_;
  float log_odds_bias_ = 0;
  Rows rows_;
  GainChain gains_;
  bool chain_started_ = false;
  Settling settling_;
  int frames_ = 0;
};

class Learned final : public PerChannel<Channel> {
 public:
  using PerChannel::PerChannel;

  void Update(std::span<ChannelFrame> frames, FrameObserver* observer, Scratch scratch) override {
    while (!frames.empty()) {
      const auto batch = frames.first(std::min<std::size_t>(frames.size(), Network::kLargestBatch));
      frames = frames.subspan(batch.size());
      std::array<Network*, Network::kLargestBatch> networks{};
      std::size_t due = 0;
      for (const ChannelFrame& frame : batch) {
        if (Network* network = at(frame.channel).Listen(frame)) networks[due++] = network;
      }
      if (due > 0) Network::Step(std::span(networks).first(due));
      for (ChannelFrame& frame : batch) at(frame.channel).Decide(frame, observer, scratch);
    }
  }
};

}  // namespace

std::unique_ptr<Method> MakeLearned(const Framing& framing, const Tuning& tuning, int channels) {
  return std::make_unique<Learned>(framing, tuning, channels);
}

}  // namespace quell
#endif
