#include "lab/suppress.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "simd/float_mode.h"
#include "spectral/periodogram.h"
#include "stream/engine.h"

namespace quell::lab {
namespace {

// Calls `after_hop(end)` for each frame, which ends before sample `end`. The caller holds a
// `ScopedFloatMode`.
template <typename Observer>
std::vector<std::vector<float>> Run(Engine& engine, std::span<const std::vector<float>> input,
                                    const Observer& after_hop) {
  const std::size_t frames = input.front().size();
  std::vector<std::vector<float>> output(input.size(), std::vector<float>(frames + engine.delay()));
  std::vector<float*> planes;
  for (std::size_t c = 0; c < input.size(); ++c) {
    std::ranges::copy(input[c], output[c].begin());
    planes.push_back(output[c].data());
  }

  const AudioBlock block = AudioBlock::Planar(planes.data(), frames);
  for (std::size_t done = 0; done < frames;) {
    done += engine.Advance(InputBlock::Of(block), block, done);
    if (done % engine.framing().hop == 0) after_hop(done);
  }
  for (float*& plane : planes) plane += frames;
  engine.Drain(AudioBlock::Planar(planes.data(), engine.delay()));
  for (auto& channel : output) channel.erase(channel.begin(), channel.begin() + engine.delay());
  return output;
}

// Li et al., section 3: the periodogram of the added noise, smoothed at 0.85 every 16 ms.
class SmoothedPeriodogram {
 public:
  explicit SmoothedPeriodogram(const Framing& framing)
      : periodogram_(framing),
        frame_(1, framing.length),
        smoothed_(1, framing.bins()),
        steady_alpha_(Rescale(0.85, 16, framing)) {}

  // Null for digital silence.
  const float* Update(const float* frame) {
    std::copy_n(frame, frame_.size(), frame_[0]);
    const Spectrum* spectrum = periodogram_.Of(frame_[0]);
    if (spectrum == nullptr) return nullptr;
    const float alpha = std::exchange(alpha_, steady_alpha_);
    const ConstRow power = spectrum->power;
    float* smoothed = smoothed_[0];
    for (int k = 0; k < smoothed_.size(); ++k) {
      smoothed[k] = alpha * smoothed[k] + (1 - alpha) * power[k];
    }
    return smoothed;
  }

 private:
  Periodogram periodogram_;
  Rows frame_;
  Rows smoothed_;
  float steady_alpha_;
  float alpha_ = 0;
};

// Keeps what `Tracking` needs of the last frame that was not silent.
struct LastFrame : FrameObserver {
  LastFrame(int bins, int probe_bin) : noise(1, bins), probe(probe_bin) {}

  void Observe(const Frame& frame) override {
    noise.Copy(0, frame.noise.data());
    power = frame.power[probe];
    presence = frame.presence[probe];
  }

  Rows noise;
  int probe;
  float power = 0;
  float presence = 0;
};

}  // namespace

Framing ProductFraming(const Settings& settings, int rate) {
  return Framing::ForLatency(rate, settings.Get(Setting::kLatency));
}

std::vector<std::vector<float>> Suppress(std::span<const std::vector<float>> channels,
                                         const Framing& framing, const Tuning& tuning) {
  const ScopedFloatMode float_mode;
  Engine engine(framing, tuning, static_cast<int>(channels.size()));
  return Run(engine, channels, [](std::size_t) {});
}

std::vector<float> Suppress(const Mixture& mixture, const Framing& framing, const Tuning& tuning) {
  return std::move(Suppress({&mixture.noisy, 1}, framing, tuning).front());
}

Tracking::Tracking(const Mixture& mixture, const Framing& framing, const Tuning& tuning,
                   Samples variance) {
  const int bins = std::min(framing.bins(), static_cast<int>(8000 / framing.bin_hz()) + 1);
  const int probe = static_cast<int>(std::lround(kProbeHz / framing.bin_hz()));
  const auto mean = [&](const float* power) { return std::reduce(power, power + bins) / bins; };
  const ScopedFloatMode float_mode;
  Engine engine(framing, tuning);
  LastFrame last(bins, probe);
  engine.set_observer(&last);
  SmoothedPeriodogram smoother(framing);
  Rows truth(1, bins);
  double sum = 0;
  double true_sum = 0;

  const auto compare = [&](std::size_t end) {
    if (std::cmp_less(end, framing.length)) return;
    const float* reference = smoother.Update(&mixture.noise[end - framing.length]);
    if (reference == nullptr) return;
    const float* estimate = last.noise[0];
    const std::size_t centre = end - framing.length / 2;
    sum += MeanDistanceDb(reference, estimate, bins);
    if (!variance.empty()) {
      truth.Fill(0, static_cast<float>(variance[centre] * mixture.noise_gain * mixture.noise_gain));
      true_sum += MeanDistanceDb(truth[0], estimate, bins);
    }
    frames.push_back({static_cast<float>(centre) / framing.rate, mean(reference), mean(estimate),
                      last.power, reference[probe], estimate[probe], last.presence});
  };
  enhanced = std::move(Run(engine, {&mixture.noisy, 1}, compare).front());
  if (frames.empty()) return;
  log_err = sum / frames.size();
  if (!variance.empty()) true_log_err = true_sum / frames.size();
}

}  // namespace quell::lab
