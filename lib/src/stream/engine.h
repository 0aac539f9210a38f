#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "quell/audio.h"
#include "settings/tuning.h"
#include "spectral/stft.h"
#include "stream/chain.h"
#include "stream/sample_io.h"

namespace quell {

// Samples in, samples out: framing, a `Chain` per channel, floor and link, overlap-add.
// It synthesises only what it removes and adds that to the delayed input, so that a gain of 1
// gives the input bit for bit. Only the constructor and `KeepFrames` allocate.
class Engine {
 public:
  // With `whole_hops`, every block must be a multiple of the hop.
  Engine(const Framing& framing, const Tuning& tuning, int channels = 1, bool whole_hops = false);

  void Tune(const Tuning& tuning);
  // Starts from the noise estimates of an engine with the same rate and channels.
  void Inherit(const Engine& other);

  // Processes two blocks of equal length from frame `first` to their end or to the end of the hop,
  // and returns how many frames that was. They may share memory, since all channels are read before
  // any is written. The caller holds a `ScopedFloatMode`.
  int Advance(const InputBlock& input, const AudioBlock& output, std::size_t first);
  int Advance(const AudioBlock& block, std::size_t first) {
    return Advance(InputBlock::Of(block), block, first);
  }
  // The whole block.
  void Process(const AudioBlock& block);
  // Fills `block` with the audio still held, and flushes.
  void Drain(const AudioBlock& block);
  void Flush();
  void Reset();

  const Framing& framing() const { return framing_; }
  int channels() const { return static_cast<int>(channels_.size()); }
  bool whole_hops() const { return whole_hops_; }
  int delay() const { return framing_.synthesis_length - (whole_hops_ ? framing_.hop : 0); }
  std::size_t frames_to_hop() const { return framing_.hop - position_; }

  // As of the last hop. Over all channels: the highest voice probability and the mean powers.
  Levels levels() const;
  const Chain& chain(int channel) const { return channels_[channel].chain; }
  // Gives the engine a workspace of its own, in which the lab can read the last channel's frame.
  Workspace KeepFrames();

 private:
  struct Channel {
    Channel(const Framing& framing, const Tuning& tuning) : chain(framing, tuning) {}

    Chain chain;
    int filled = 0;  // how much of the window holds the stream
    bool audible = false;
  };

  void RunFrame();
  void Analyze(float* memory);
  void TurnGainsIntoWeights();
  float DryShare() const { return tuning_.bypass || tuning_.output == Output::kSpeech ? 1 : 0; }

  Framing framing_;
  int bins_;
  Tuning tuning_;
  bool whole_hops_;
  Stft stft_;
  SampleIo io_;
  std::deque<Channel> channels_;
  std::vector<float*> audible_gains_;  // a silent channel has no vote in the link
  Rows history_;                       // per channel: the frame being gathered
  Rows overlap_;  // per channel: one finished hop, then the overlap-add sum of the next ones
  AlignedVector<float> workspace_;  // empty where the stack serves
  int position_ = 0;                // in the hop
  int lead_ = 0;                    // finished samples still to come that precede the stream
  float dry_share_ = 1;             // of the input in the output
  bool draining_ = false;
};

}  // namespace quell
