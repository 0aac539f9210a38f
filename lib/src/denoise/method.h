#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <span>

#include "settings/tuning.h"
#include "simd/scratch.h"

namespace quell {

// One channel's part in an STFT frame.
struct ChannelFrame {
  int channel;
  ConstRow real;
  ConstRow imag;
  ConstRow power;
  bool whole;  // false if part of the window lies outside the stream

  // What a method gives.
  Row gain;  // neither floored nor capped at 1
  float voice_probability = 0;
};

// Sees what a method makes of each frame, for measurements and plots. The rows do not last.
class FrameObserver {
 public:
  struct Frame {
    ConstRow power;
    ConstRow noise;
    ConstRow presence;  // 0 where the method has none
    ConstRow gain;
  };

  virtual ~FrameObserver() = default;
  virtual void Observe(const Frame& frame) = 0;
};

// A way from spectra to gains: the classical chain, or the networks. It takes all channels at
// once, so that they can share work. Only its constructor allocates.
class Method {
 public:
  static constexpr int kScratchRows = 8;

  virtual ~Method() = default;

  virtual void Tune(const Tuning& tuning) = 0;
  // The next frame is the channel's first: with no past, or after a settled estimate of its noise.
  virtual void Start(int channel, std::optional<ConstRow> noise) = 0;
  // For the channels that are not silent. `observer` may be null.
  virtual void Update(std::span<ChannelFrame> frames, FrameObserver* observer, Scratch scratch) = 0;

  // The noise power per bin, after `Update`.
  virtual ConstRow noise(int channel) const = 0;
  virtual bool settled(int channel) const = 0;
};

// For a method with an object per channel that has these same calls.
template <typename Channel>
class PerChannel : public Method {
 public:
  PerChannel(const Framing& framing, const Tuning& tuning, int channels) {
    for (int channel = 0; channel < channels; ++channel) channels_.emplace_back(framing, tuning);
  }

  void Tune(const Tuning& tuning) override {
    for (Channel& channel : channels_) channel.Tune(tuning);
  }
  void Start(int channel, std::optional<ConstRow> noise) override { at(channel).Start(noise); }
  ConstRow noise(int channel) const override { return channels_[channel].noise(); }
  bool settled(int channel) const override { return channels_[channel].settled(); }

 protected:
  Channel& at(int channel) { return channels_[channel]; }

 private:
  std::deque<Channel> channels_;
};

// Counts the frames in a noise estimate. One of under 0.25 s is not worth freezing or handing on.
class Settling {
 public:
  explicit Settling(const Framing& framing)
      : enough_(static_cast<int>(0.25 / framing.hop_seconds())) {}

  void Start(bool settled) { frames_ = settled ? enough_ : 0; }
  void Count() { frames_ = std::min(frames_ + 1, enough_); }
  int frames() const { return frames_; }
  bool settled() const { return frames_ == enough_; }

 private:
  int enough_;
  int frames_ = 0;
};

}  // namespace quell
