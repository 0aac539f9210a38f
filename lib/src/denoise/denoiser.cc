#include "denoise/denoiser.h"

#include <algorithm>
#include <utility>

#include "denoise/classical.h"
#include "denoise/learned.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "denoise/denoiser.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// Scales each bin by 1 - gain. A bin passes by the share of its width that lies above `cut`; the
// one at 0 Hz is half as wide.
void KeepRemovedPart(ConstRow gain, float cut, float floor, Row real, Row imag) {
  for (int k = 0; k < gain.size(); k += kLanes) {
    V kept = AtMost(Read(gain + k), 1);
    if (static_cast<float>(k) < cut + 1) {
      const V bin = hn::Iota(kFloats, static_cast<float>(k));
      const V above = bin + 0.5F - cut;
      kept = kept * Between(hn::IfThenElse(bin == Splat(0), 2.0F * above, above), 0, 1);
    }
    const V removed = 1.0F - AtLeast(kept, floor);
    Write(removed * Read(real + k), real + k);
    Write(removed * Read(imag + k), imag + k);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(KeepRemovedPart);

Denoiser::Denoiser(const Framing& framing, const Tuning& tuning, int channels)
    : tuning_(tuning),
      classical_(MakeClassical(framing, tuning, channels)),
      learned_(MakeLearned(framing, tuning, channels)),
      method_(&Chosen()),
      link_(framing, channels),
      meters_(channels, Meter(framing)) {
  frames_.reserve(channels);
  method_->Tune(tuning);
}

void Denoiser::Tune(const Tuning& tuning) {
  tuning_ = tuning;
  const Method* before = std::exchange(method_, &Chosen());
  method_->Tune(tuning);
  if (method_ == before) return;
  for (int c = 0; c < channels(); ++c) {
    method_->Start(c, before->settled(c) ? std::optional(before->noise(c)) : std::nullopt);
  }
}

void Denoiser::Reset() {
  for (int c = 0; c < channels(); ++c) method_->Start(c, std::nullopt);
  for (Meter& meter : meters_) meter.Reset();
  link_.Reset();
  frames_.clear();
}

void Denoiser::Inherit(const Denoiser& other) {
  QUELL_CHECK(other.channels() == channels());
  for (int c = 0; c < channels(); ++c) {
    if (!other.method_->settled(c)) continue;
    const ConstRow theirs = other.method_->noise(c);
    Rows noise(1, method_->noise(c).size());
    noise.Fill(0, kPowerFloor);
    const int last = noise.size() - 1;
    for (int k = 0; k <= last; ++k)
      noise[0][k] = theirs[(k * (theirs.size() - 1) + last / 2) / last];
    method_->Start(c, noise.View(0));
  }
}

void Denoiser::ExtractNoise(std::span<const ChannelSpectrum> spectra, Scratch scratch) {
  QUELL_CHECK(spectra.size() <= frames_.capacity());
  frames_.clear();
  for (const auto& [channel, spectrum, whole] : spectra) {
    frames_.push_back(
        {channel, spectrum.real, spectrum.imag, spectrum.power, whole, scratch.TakeRow()});
  }
  method_->Update(frames_, observer_, scratch);
  if (tuning_.link_channels) link_.Apply(frames_, scratch);

  for (std::size_t i = 0; i < frames_.size(); ++i) {
    const ChannelFrame& frame = frames_[i];
    const Spectrum& spectrum = spectra[i].spectrum;
    meters_[frame.channel].Update(frame.power, method_->noise(frame.channel),
                                  frame.voice_probability);
    HWY_DYNAMIC_DISPATCH(KeepRemovedPart)
    (frame.gain, tuning_.low_cut_bins, tuning_.gain_floor, spectrum.real, spectrum.imag);
  }
}

Levels Denoiser::levels() const {
  Levels all;
  const float share = 1.0F / static_cast<float>(channels());
  for (const ChannelFrame& frame : frames_) {
    const Levels one = meters_[frame.channel].levels();
    all.voice_probability = std::max(all.voice_probability, one.voice_probability);
    all.noise_power += share * one.noise_power;
    all.speech_power += share * one.speech_power;
  }
  return all;
}

}  // namespace quell
#endif
