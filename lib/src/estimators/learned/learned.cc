// A small causal network reads the trackers' statistics and says, per band, how to weigh each bin's
// own statistics into the odds that it holds speech. Those odds are the a priori SNR.
#include <algorithm>
#include <cmath>
#include <utility>

#include "estimators/estimator.h"
#include "estimators/learned/features.h"
#include "estimators/learned/network.h"
#include "spectral/stft.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimators/learned/learned.cc"
#include <hwy/foreach_target.h>

#include "estimators/learned/bands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

class Learned final : public NoiseEstimator {
 public:
  Learned(const Framing& framing, Rows& rows)
      : NoiseEstimator(framing, rows),
        features_(framing, rows, kFeatures),
        steady_smoothing_(Rescale(kSteadySmoothing, ReferenceHopMs(Estimator::kLearned), framing)) {
  }

  void Tune(const Tuning& tuning) override {
    noise_smoothing_ = tuning.noise_smoothing;
    speech_smoothing_ = tuning.snr_smoothing;
  }

  void Start(bool settled) override {
    features_.Reset();
    starts_from_noise_ = settled;
    network_ = {};
    rows_.Copy(kRecentNoise, rows_[kNoise]);
    frames_ = settled ? kSettledFrames : 0;
  }

  void Update(const Workspace& work) override {
    const BinFeatures features = Listen(work);
    frames_ = std::min(frames_ + 1, kSettledFrames);
    WeighBins(features, work.prior);
    SplitPower(work.power, work.prior, work.presence);
  }

  // The network goes on listening, for the voice meter.
  void Hold(const Workspace& work) override { Listen(work); }

  bool TakesPartialFrames() const override { return true; }
  float VoiceProbability() const override { return 1 / (1 + std::exp(-network_.outputs[kBands])); }

 private:
  static constexpr float kLargestLogOdds = 14;
  // 1 dB. The loss guards speech so well that this buys 0.015 PESQ for 0.001 STOI in validation.
  static constexpr float kLogOddsBias = 0.2302585F;
  static constexpr float kLargestFluctuation = 8;  // steady noise exceeds it in 1 bin of 3000
  // The estimate that meters, `freeze` and other estimators get is at least this smooth.
  static constexpr double kSteadySmoothing = 0.9;
  static constexpr int kSettledFrames = 1000;
  enum Row { kRecentNoise = kFirstOwnRow, kRecentSpeech, kFeatures };
  static_assert(kFeatures + int{Features::kRows} <= kEstimatorRows);

  BinFeatures Listen(const Workspace& work) {
    if (std::exchange(starts_from_noise_, false)) features_.StartFrom(rows_[kNoise], work);
    const BinFeatures features = features_.Update(work.power, work);
    RunNetwork(BuiltInWeights(), features_.inputs(), network_);
    return features;
  }

  void WeighBins(BinFeatures feature, float* odds) {
    const float* outputs = network_.outputs.data();
    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const BandsToBins at_bins(features_.tables(), k);
      V log_odds = at_bins(outputs) - kLogOddsBias;
      for (int i = 0; i < kBinFeatures; ++i) {
        log_odds =
            hn::MulAdd(at_bins(outputs + (i + 1) * kBandSlots), Read(feature[i] + k), log_odds);
      }
      Write(Exp(Between(log_odds, -kLargestLogOdds, kLargestLogOdds)), odds + k);
    }
  }

  // Shares each bin's power between speech and noise by the odds, and smooths each part. With no
  // smoothing their ratio is the odds again.
  void SplitPower(const float* power, float* snr, float* presence) {
    float* noise = rows_[kNoise];
    float* recent_noise = rows_[kRecentNoise];
    float* recent_speech = rows_[kRecentSpeech];
    const float warm = 1 - 1.0F / static_cast<float>(frames_);
    const float noise_smoothing = std::min(noise_smoothing_, warm);
    const float speech_smoothing = std::min(speech_smoothing_, warm);
    const float steady_smoothing = std::min(std::max(noise_smoothing_, steady_smoothing_), warm);

    for (int k = 0, count = bins(); k < count; k += kLanes) {
      const V absence = 1.0F / (1.0F + Read(snr + k));
      const V p = Read(snr + k) * absence;
      const V y = Read(power + k);
      const V noise_part = SmoothInto(recent_noise + k, absence * y, noise_smoothing);
      // As with any tracker, what a slow noise estimate cannot account for stays.
      const V kept = hn::Max(p * y, y - kLargestFluctuation * noise_part);
      const V speech_part = SmoothInto(recent_speech + k, kept, speech_smoothing);
      Write(AtMost(speech_part / noise_part, 1e12F), snr + k);
      Write(p, presence + k);
      const V removed = AtLeast(absence * y, kPowerFloor);
      Write(SmoothUnlessPresent(Read(noise + k), removed, steady_smoothing, p), noise + k);
    }
  }

  Features features_;
  NetworkState network_;
  float steady_smoothing_;
  float noise_smoothing_ = 0;
  float speech_smoothing_ = 0;
  int frames_ = 0;
  bool starts_from_noise_ = false;
};

std::unique_ptr<NoiseEstimator> MakeLearned(const Framing& framing, Rows& rows) {
  return std::make_unique<Learned>(framing, rows);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {
QUELL_EXPORT_ESTIMATOR(MakeLearned)
}  // namespace quell
#endif
