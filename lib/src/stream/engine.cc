#include "stream/engine.h"

#include <algorithm>
#include <span>
#include <type_traits>

#include "simd/float_mode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stream/engine.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

// Turns the first hop of `sum` from noise into output, with a linear crossfade between two mixes.
void MixHop(const float* input, Engine::Mix from, Engine::Mix to, int hop, float* sum) {
  const float step = 1 / static_cast<float>(hop);
  const V next_hop = Read(sum + hop);
  const auto mix = [&](auto in_general) HWY_ATTR {
    V position = hn::Iota(kFloats, 0);
    for (int n = 0; n < hop; n += kLanes, position = position + kLanes) {
      const auto faded = [&](float start, float end) HWY_ATTR {
        return hn::MulAdd(position, Splat(step * (end - start)), Splat(start));
      };
      const V dry = Read(input + n);
      const V noise = Read(sum + n) + faded(from.offset, to.offset);
      if constexpr (in_general) {
        const V share = faded(from.input_share, to.input_share);
        const V wet = faded(from.noise_share, to.noise_share) * noise;
        // Arithmetic would flush a denormal input, and change the sign of -0.
        const auto untouched = hn::And(wet == Splat(0), share == Splat(1));
        Write(hn::IfThenElse(untouched, dry, hn::MulAdd(share, dry, wet)), sum + n);
      } else {
        Write(dry - noise, sum + n);
      }
    }
  };
  const auto subtracts = [](Engine::Mix m) { return m.input_share == 1 && m.noise_share == -1; };
  subtracts(from) && subtracts(to) ? mix(std::false_type()) : mix(std::true_type());
  Write(next_hop, sum + hop);  // the last vector may have run into it
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(MixHop);

namespace {

// The most stack that a hop's scratch rows take: enough for mono at 48 kHz, and stereo up to 20 ms.
constexpr int kStackFloats = std::size_t{40} * 1024 / sizeof(float);

Engine::Mix MixFor(const Tuning& tuning) {
  if (tuning.bypass) return {};
  const bool speech = tuning.output == Output::kSpeech;
  const float removes = tuning.gain_floor < 1 ? 1 : 0;
  return {speech ? 1.0F : 0.0F, speech ? -removes : removes};
}

}  // namespace

Engine::Engine(const Framing& framing, const Tuning& tuning, int channels, bool whole_hops)
    : framing_(framing),
      bins_(framing.bins()),
      whole_hops_(whole_hops),
      stft_(framing),
      io_(channels, framing.hop),
      denoiser_(framing, tuning, channels),
      target_(MixFor(tuning)),
      removes_offset_(tuning.low_cut_bins > 0),
      channels_(channels, {DcOffset(framing), 0, {}}),
      history_(channels, framing.length),
      overlap_(channels, framing.synthesis_length) {
  static_assert(Denoiser::ScratchRows(1) >= Stft::kScratchRows);
  const int floats =
      Scratch::Floats(channels * Spectrum::kRows + Denoiser::ScratchRows(channels), bins_);
  if (floats > kStackFloats) scratch_memory_.resize(floats);
  spectra_.reserve(channels);
  Flush();
}

void Engine::Tune(const Tuning& tuning) {
  target_ = MixFor(tuning);
  removes_offset_ = tuning.low_cut_bins > 0;
  denoiser_.Tune(tuning);
}

int Engine::Advance(const InputBlock& input, const AudioBlock& output, std::size_t first) {
  const int hop = framing_.hop;
  const int count = static_cast<int>(std::min<std::size_t>(input.frames - first, hop - position_));
  const int end_of_history = framing_.length - hop + position_;
  if (draining_) {  // past the end of the stream its offset goes on, or there would be a step
    for (int c = 0; c < channels(); ++c) {
      std::fill_n(history_[c] + end_of_history, count, channels_[c].offset.value());
    }
  } else {
    io_.Import(input, first, count, history_, end_of_history);
  }
  if (!whole_hops_) io_.Export(overlap_, position_, count, output, first);
  position_ += count;
  if (position_ == hop) {
    position_ = 0;
    RunHop();
    if (whole_hops_) io_.Export(overlap_, 0, hop, output, first);
  }
  return count;
}

void Engine::Process(const AudioBlock& block) {
  const ScopedFloatMode float_mode;
  for (std::size_t done = 0; done < block.frames;) {
    done += Advance(InputBlock::Of(block), block, done);
  }
}

void Engine::Drain(const AudioBlock& block) {
  draining_ = true;
  Process(block);
  draining_ = false;
  Flush();
}

void Engine::Flush() {
  history_.Clear();
  overlap_.Clear();
  for (Channel& channel : channels_) {
    channel.offset.Reset();
    channel.filled = 0;
  }
  position_ = 0;
  lead_ = framing_.synthesis_length - framing_.hop;
  first_hop_ = true;
}

void Engine::Reset() {
  Flush();
  denoiser_.Reset();
}

void Engine::RunHop() {
  // On the stack, this is the same memory for every stream that the thread serves, so only the
  // streams' state competes for the cache.
  alignas(kVectorFloats * sizeof(float)) float stack[kStackFloats];
  Scratch scratch(scratch_memory_.empty() ? std::span<float>(stack) : scratch_memory_, bins_);
  Analyze(scratch);
  denoiser_.ExtractNoise(spectra_, scratch);

  // Backwards, since the channel that was done last is still in the cache.
  auto audible = spectra_.rbegin();
  for (int index = channels() - 1; index >= 0; --index) {
    const bool silent = audible == spectra_.rend() || audible->channel != index;
    FinishHop(index, silent ? nullptr : &audible++->spectrum, scratch);
  }
  lead_ -= std::min(lead_, framing_.hop);
  first_hop_ = false;
}

void Engine::Analyze(Scratch& scratch) {
  const int past = framing_.length - framing_.hop;
  spectra_.clear();
  for (int index = 0; index < channels(); ++index) {
    Channel& channel = channels_[index];
    float* history = history_[index];
    removes_offset_ ? channel.offset.Update(history + past) : channel.offset.Reset();
    if (first_hop_) std::fill_n(history, past, channel.offset.value());  // as after the end

    const Spectrum spectrum(scratch);
    if (stft_.Analyze(history, channel.offset.value(), spectrum, scratch)) {
      channel.filled = std::min(channel.filled + framing_.hop, framing_.length);
      spectra_.push_back({index, spectrum, channel.filled == framing_.length && !draining_});
    } else {
      channel.filled = -framing_.hop;  // after silence, sound may begin anywhere in the next hop
    }
  }
}

// `noise` is null for a silent channel.
void Engine::FinishHop(int index, const Spectrum* noise, Scratch scratch) {
  const int hop = framing_.hop;
  Channel& channel = channels_[index];
  float* history = history_[index];
  float* sum = overlap_[index];
  std::fill_n(std::copy(sum + hop, sum + overlap_.size(), sum), hop, 0.0F);
  if (noise != nullptr && target_.noise_share != 0) stft_.Synthesize(*noise, sum, scratch);

  Mix mix = target_;
  mix.offset = channel.offset.value();
  if (lead_ > 0) channel.mix = mix;  // no output yet, so no crossfade
  HWY_DYNAMIC_DISPATCH(MixHop)
  (history + history_.size() - overlap_.size(), channel.mix, mix, hop, sum);
  channel.mix = mix;
  if (lead_ > 0) std::fill_n(sum, std::min(lead_, hop), 0.0F);
  std::copy(history + hop, history + history_.size(), history);
}

}  // namespace quell
#endif
