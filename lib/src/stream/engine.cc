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

// Turns the first of `gains` into the share of each bin that the highest of them removes, times
// `sign`. A bin passes by the share of its width that lies above `cut`; DC is half as wide.
void RemovedShare(std::span<float* const> gains, float cut, float floor, float sign, int bins) {
  float* first = gains[0];
  for (const float* gain : gains.subspan(1)) {
    for (int k = 0; k < bins; k += kLanes) {
      Write(hn::Max(Read(first + k), Read(gain + k)), first + k);
    }
  }
  for (int k = 0; k < bins; k += kLanes) {
    V kept = AtMost(Read(first + k), 1);
    if (static_cast<float>(k) < cut + 1) {
      const V bin = hn::Iota(kFloats, static_cast<float>(k));
      const V above = bin + 0.5F - cut;
      kept = kept * Between(hn::IfThenElse(bin == Splat(0), 2.0F * above, above), 0, 1);
    }
    Write(sign * (1.0F - AtLeast(kept, floor)), first + k);
  }
}

// Adds the input to the first hop of `sum`, with a share that moves from `from` to `to`.
void MixHop(const float* input, float from, float to, int hop, float* sum) {
  const float slope = (to - from) / static_cast<float>(hop);
  const V next_hop = Read(sum + hop);
  V position = hn::Iota(kFloats, 0);
  for (int n = 0; n < hop; n += kLanes, position = position + kLanes) {
    const V dry = Read(input + n);
    const V wet = Read(sum + n);
    const V share = from + slope * position;
    // Arithmetic would flush a denormal input, and change the sign of -0.
    const auto untouched = hn::And(wet == Splat(0), share == Splat(1));
    Write(hn::IfThenElse(untouched, dry, hn::MulAdd(share, dry, wet)), sum + n);
  }
  Write(next_hop, sum + hop);  // the last vector may have run into it
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(RemovedShare);
HWY_EXPORT(MixHop);

// The most stack that a frame's workspace takes: enough for stereo at 48 kHz, at any latency.
constexpr int kStackFloats = std::size_t{48} * 1024 / sizeof(float);

Engine::Engine(const Framing& framing, const Tuning& tuning, int channels, bool whole_hops)
    : framing_(framing),
      bins_(framing.bins()),
      tuning_(tuning),
      whole_hops_(whole_hops),
      stft_(framing),
      io_(channels, framing.hop),
      history_(channels, framing.length),
      overlap_(channels, framing.synthesis_length) {
  for (int channel = 0; channel < channels; ++channel) channels_.emplace_back(framing, tuning);
  audible_gains_.reserve(channels);
  if (Workspace::Floats(bins_, channels) > kStackFloats) KeepFrames();
  Flush();
}

Workspace Engine::KeepFrames() {
  workspace_.resize(Workspace::Floats(bins_, channels()));
  return {workspace_.data(), bins_, channels() - 1};
}

void Engine::Tune(const Tuning& tuning) {
  tuning_ = tuning;
  for (Channel& channel : channels_) channel.chain.Tune(tuning);
}

void Engine::Inherit(const Engine& other) {
  for (int index = 0; index < channels(); ++index)
    channels_[index].chain.Inherit(other.chain(index));
}

int Engine::Advance(const InputBlock& input, const AudioBlock& output, std::size_t first) {
  const int hop = framing_.hop;
  const int frames = static_cast<int>(std::min<std::size_t>(input.frames - first, hop - position_));
  io_.Import(input, first, frames, history_, framing_.length - hop + position_);
  if (!whole_hops_) io_.Export(overlap_, position_, frames, output, first);
  position_ += frames;
  if (position_ == hop) {
    position_ = 0;
    RunFrame();
    if (whole_hops_) io_.Export(overlap_, 0, hop, output, first);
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
  history_.Clear();
  overlap_.Clear();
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
  // On the stack, the workspace is the same memory for every stream that this thread serves.
  alignas(kVectorFloats * sizeof(float)) float stack[kStackFloats];
  float* memory = workspace_.empty() ? stack : workspace_.data();
  Analyze(memory);
  const bool removes = !tuning_.bypass && tuning_.gain_floor < 1;
  if (removes) TurnGainsIntoWeights();

  const int hop = framing_.hop;
  const int lead = std::min(lead_, hop);
  const float dry_share = DryShare();
  if (lead > 0) dry_share_ = dry_share;  // nothing has gone out to fade from

  // Backwards, since the channel that was analysed last is still in the cache.
  for (int index = channels() - 1; index >= 0; --index) {
    float* history = history_[index];
    float* sum = overlap_[index];
    std::fill_n(std::copy(sum + hop, sum + overlap_.size(), sum), hop, 0.0F);
    if (removes && channels_[index].audible) {
      const Workspace work(memory, bins_, index);
      stft_.Synthesize(work, tuning_.link_channels ? audible_gains_.front() : work.gain, sum);
    }
    HWY_DYNAMIC_DISPATCH(MixHop)
    (history + history_.size() - overlap_.size(), dry_share_, dry_share, hop, sum);
    if (lead > 0) std::fill_n(sum, lead, 0.0F);
    std::copy(history + hop, history + history_.size(), history);
  }
  lead_ -= lead;
  dry_share_ = dry_share;
}

void Engine::Analyze(float* memory) {
  audible_gains_.clear();
  int index = 0;
  for (Channel& channel : channels_) {
    const Workspace work(memory, bins_, index);
    channel.audible = stft_.Analyze(history_[index++], work);
    // After silence, sound may begin anywhere in the next hop.
    channel.filled =
        channel.audible ? std::min(channel.filled + framing_.hop, framing_.length) : -framing_.hop;
    if (!channel.audible) continue;
    channel.chain.Update(work, channel.filled == framing_.length && !draining_);
    audible_gains_.push_back(work.gain);
  }
}

// In place. Linked channels all use the first one's.
void Engine::TurnGainsIntoWeights() {
  const float sign = tuning_.output == Output::kSpeech ? -1 : 1;
  const std::size_t linked = tuning_.link_channels ? audible_gains_.size() : 1;
  for (std::size_t first = 0; first < audible_gains_.size(); first += linked) {
    HWY_DYNAMIC_DISPATCH(RemovedShare)
    ({&audible_gains_[first], linked}, tuning_.low_cut_bins, tuning_.gain_floor, sign, bins_);
  }
}

}  // namespace quell
#endif
