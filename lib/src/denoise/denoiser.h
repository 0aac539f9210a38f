#pragma once

#include <memory>
#include <span>
#include <vector>

#include "denoise/link.h"
#include "denoise/meter.h"
#include "denoise/method.h"
#include "spectral/stft.h"

namespace quell {

// The spectrum of a channel that is not silent.
struct ChannelSpectrum {
  int channel;
  Spectrum spectrum;
  bool whole;  // false if part of the window lies outside the stream
};

// All that happens to spectra: the chosen method, the meters, the link, the low cut and the floor.
// Only the constructor allocates.
class Denoiser {
 public:
  static constexpr int ScratchRows(int channels) { return channels + Method::kScratchRows; }

  Denoiser(const Framing& framing, const Tuning& tuning, int channels);

  // A new method starts from the old one's noise.
  void Tune(const Tuning& tuning);
  // Forgets the noise.
  void Reset();
  // Starts from the noise of a denoiser with the same rate and channels, and any framing.
  void Inherit(const Denoiser& other);
  // May be null.
  void set_observer(FrameObserver* observer) { observer_ = observer; }

  // Replaces `real` and `imag` of each spectrum by the part of it that is to be removed.
  void ExtractNoise(std::span<const ChannelSpectrum> spectra, Scratch scratch);

  // As of the last frame. Over all channels: the highest voice probability and the mean powers.
  Levels levels() const;

 private:
  Method& Chosen() { return IsNetwork(tuning_.estimator) ? *learned_ : *classical_; }
  int channels() const { return static_cast<int>(meters_.size()); }

  Tuning tuning_;
  std::unique_ptr<Method> classical_;
  std::unique_ptr<Method> learned_;
  Method* method_;
  Link link_;
  std::vector<Meter> meters_;
  std::vector<ChannelFrame> frames_;  // its rows last only for `ExtractNoise`
  FrameObserver* observer_ = nullptr;
};

}  // namespace quell
