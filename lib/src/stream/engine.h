#pragma once

#include <cstddef>
#include <vector>

#include "denoise/denoiser.h"
#include "quell/audio.h"
#include "settings/tuning.h"
#include "spectral/stft.h"
#include "stream/dc_offset.h"
#include "stream/sample_io.h"

namespace quell {

// Samples in, samples out: buffering, the STFT, the `Denoiser` and overlap-add. It synthesises only
// the noise and subtracts that from the delayed input, so where nothing is removed the output is
// the input bit for bit. Counts and positions are in samples per channel. Only the constructor and
// `Inherit` allocate.
class Engine {
 public:
  // With `whole_hops`, every block must be a multiple of the hop.
  Engine(const Framing& framing, const Tuning& tuning, int channels = 1, bool whole_hops = false);

  void Tune(const Tuning& tuning);
  // Starts from the noise estimates of an engine with the same rate and channels.
  void Inherit(const Engine& other) { denoiser_.Inherit(other.denoiser_); }
  void set_observer(FrameObserver* observer) { denoiser_.set_observer(observer); }

  // Processes two blocks of equal length from `first` to their end or to the end of the hop, and
  // returns how far it got. They may share memory, since all channels are read before any is
  // written. The caller holds a `ScopedFloatMode`.
  int Advance(const InputBlock& input, const AudioBlock& output, std::size_t first);
  // The whole block, in place.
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
  Levels levels() const { return denoiser_.levels(); }

  // output = input_share * input + noise_share * (noise + offset)
  struct Mix {
    float input_share = 1;
    float noise_share = 0;
    float offset = 0;
  };

 private:
  struct Channel {
    DcOffset offset;
    int filled = 0;  // how much of the window holds the stream
    Mix mix;         // at the end of the last hop
  };

  void RunHop();
  void Analyze(Scratch& scratch);
  void FinishHop(int index, const Spectrum* noise, Scratch scratch);

  Framing framing_;
  int bins_;
  bool whole_hops_;
  Stft stft_;
  SampleIo io_;
  Denoiser denoiser_;
  Mix target_;  // but for the offset, which each channel has for itself
  bool removes_offset_;
  std::vector<Channel> channels_;
  std::vector<ChannelSpectrum> spectra_;  // its rows last only for `RunHop`
  Rows history_;                          // per channel: the window being gathered
  Rows overlap_;  // per channel: one finished hop, then the overlap-add sum of the next ones
  AlignedVector<float> scratch_memory_;  // empty where the stack serves
  int position_ = 0;                     // in the hop
  int lead_ = 0;                         // output samples still to come that precede the stream
  bool first_hop_ = true;
  bool draining_ = false;
};

}  // namespace quell
