#include "stream/engine.h"

#include <algorithm>
#include <span>

#include "simd/float_mode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stream/engine.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// The share of each bin that is removed, times `sign`, by the highest of `gains`.
void RemovedShare(std::span<const float* const> gains, const float* passband, float floor,
                  float sign, int bins, float* weight) {
  for (int k = 0; k < bins; k += kLanes) {
    V highest = Read(gains[0] + k);
    for (const float* gain : gains.subspan(1)) highest = hn::Max(highest, Read(gain + k));
    const V kept = AtLeast(AtMost(highest, 1) * Read(passband + k), floor);
    Write(sign * (1.0F - kept), weight + k);
  }
}

// The input's share moves from `from` to `to` over the hop.
void MixHop(const float* input, const float* synthesized, float from, float to, int hop,
            float* out) {
  const float slope = (to - from) / static_cast<float>(hop);
  for (int n = 0; n < hop; n += kLanes) {
    const V dry = Read(input + n);
    const V wet = Read(synthesized + n);
    const V share = from + slope * hn::Iota(kFloats, static_cast<float>(n));
    // Arithmetic would flush a denormal input, and change the sign of -0.
    const auto untouched = hn::And(wet == Splat(0), share == Splat(1));
    Write(hn::IfThenElse(untouched, dry, hn::MulAdd(share, dry, wet)), out + n);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(RemovedShare);
HWY_EXPORT(MixHop);

Engine::Engine(const Framing& framing, const Tuning& tuning, int channels, bool whole_hops)
    : framing_(framing),
      tuning_(tuning),
      whole_hops_(whole_hops),
      stft_(framing),
      io_(channels, framing.hop),
      history_(channels, framing.length),
      overlap_(channels, framing.synthesis_length),
      ready_(channels, framing.hop),
      bins_(kBinRows, framing.bins()) {
  for (int channel = 0; channel < channels; ++channel) channels_.emplace_back(framing, tuning);
  audible_gains_.reserve(channels);
  DesignLowCut();
  Flush();
}

void Engine::Tune(const Tuning& tuning) {
  const bool new_low_cut = tuning.low_cut_hz != tuning_.low_cut_hz;
  tuning_ = tuning;
  if (new_low_cut) DesignLowCut();
  for (Channel& channel : channels_) channel.chain.Tune(tuning);
}

// Each bin passes by the share of its width that lies above the cut.
void Engine::DesignLowCut() {
  const auto cut = static_cast<float>(tuning_.low_cut_hz / framing_.bin_hz());
  float* passband = bins_[kPassband];
  passband[0] = std::max(1 - 2 * cut, 0.0F);
  for (int k = 1; k < bins_.size(); ++k) {
    passband[k] = std::clamp(static_cast<float>(k) + 0.5F - cut, 0.0F, 1.0F);
  }
}

void Engine::Inherit(const Engine& other) {
  for (int index = 0; index < channels(); ++index)
    channels_[index].chain.Inherit(other.chain(index));
}

int Engine::Advance(const AudioBlock& block, std::size_t first) {
  const int hop = framing_.hop;
  const int frames = static_cast<int>(std::min<std::size_t>(block.frames - first, hop - position_));
  io_.Import(block, first, frames, history_, framing_.length - hop + position_);
  if (!whole_hops_) io_.Export(ready_, position_, frames, block, first);
  position_ += frames;
  if (position_ == hop) {
    position_ = 0;
    RunFrame();
    if (whole_hops_) io_.Export(ready_, 0, hop, block, first);
  }
  return frames;
}

void Engine::Process(const AudioBlock& block) {
  const ScopedFloatMode float_mode;
  for (std::size_t done = 0; done < block.frames;) done += Advance(block, done);
}

void Engine::Drain(const AudioBlock& block) {
  io_.Clear(block);
  draining_ = true;
  Process(block);
  draining_ = false;
  Flush();
}

void Engine::Flush() {
  for (Rows* rows : {&history_, &overlap_, &ready_}) rows->Clear();
  for (Channel& channel : channels_) channel.filled = 0;
  position_ = 0;
  lead_ = framing_.synthesis_length - framing_.hop;
}

void Engine::Reset() {
  Flush();
  for (Channel& channel : channels_) {
    channel.chain.Reset();
    channel.audible = false;
  }
}

Levels Engine::levels() const {
  Levels all;
  const float share = 1.0F / static_cast<float>(channels());
  for (const Channel& channel : channels_) {
    if (!channel.audible) continue;
    const Levels one = channel.chain.levels();
    all.voice_probability = std::max(all.voice_probability, one.voice_probability);
    all.noise_power += share * one.noise_power;
    all.speech_power += share * one.speech_power;
  }
  return all;
}

void Engine::RunFrame() {
  Analyze();
  if (!tuning_.bypass && tuning_.gain_floor < 1) Synthesize();
  FinishHop();
}

void Engine::Analyze() {
  audible_gains_.clear();
  int index = 0;
  for (Channel& channel : channels_) {
    channel.audible = stft_.Analyze(history_[index++], channel.spectrum);
    // After silence, sound may begin anywhere in the next hop.
    channel.filled =
        channel.audible ? std::min(channel.filled + framing_.hop, framing_.length) : -framing_.hop;
    if (!channel.audible) continue;
    channel.chain.Update(channel.spectrum.power(), channel.filled == framing_.length && !draining_);
    audible_gains_.push_back(channel.chain.gain());
  }
}

void Engine::Synthesize() {
  const float sign = tuning_.output == Output::kSpeech ? -1 : 1;
  const std::span<const float* const> gains = audible_gains_;
  std::size_t audible = 0;
  int index = 0;
  for (const Channel& channel : channels_) {
    float* sum = overlap_[index++];
    if (!channel.audible) continue;
    if (audible == 0 || !tuning_.link_channels) {
      HWY_DYNAMIC_DISPATCH(RemovedShare)
      (tuning_.link_channels ? gains : gains.subspan(audible, 1), bins_[kPassband],
       tuning_.gain_floor, sign, bins_.size(), bins_[kWeight]);
    }
    ++audible;
    stft_.Synthesize(channel.spectrum, bins_[kWeight], sum);
  }
}

void Engine::FinishHop() {
  const int hop = framing_.hop;
  const int length = framing_.length;
  const int overlap_length = framing_.synthesis_length;
  const int lead = std::min(lead_, hop);
  const float dry_share = DryShare();
  if (lead > 0) dry_share_ = dry_share;  // nothing has gone out to fade from

  for (int index = 0; index < channels(); ++index) {
    float* history = history_[index];
    float* sum = overlap_[index];
    HWY_DYNAMIC_DISPATCH(MixHop)
    (history + length - overlap_length, sum, dry_share_, dry_share, hop, ready_[index]);
    if (lead > 0) std::fill_n(ready_[index], lead, 0.0F);
    std::copy(history + hop, history + length, history);
    std::fill_n(std::copy(sum + hop, sum + overlap_length, sum), hop, 0.0F);
  }
  lead_ -= lead;
  dry_share_ = dry_share;
}

}  // namespace quell
#endif
