#include "denoise/link.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "denoise/link.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

HWY_INLINE V KeptPower(const ChannelFrame& frame, int k) {
  return Square(AtMost(Read(frame.gain + k), 1)) * Read(frame.power + k);
}

HWY_INLINE V KeptByOthers(const ChannelFrame& frame, ConstRow total, int k) {
  return AtLeast(Read(total + k) - KeptPower(frame, k), 0);
}

// Over all channels, in the bins from `first` to `end`: the kept power and the highest gain.
void Pool(std::span<const ChannelFrame> frames, int first, int end, Row total, Row highest) {
  for (int k = first; k < end; k += kLanes) {
    V sum = Splat(0);
    V gain = Splat(0);
    for (const ChannelFrame& frame : frames) {
      sum = sum + KeptPower(frame, k);
      gain = hn::Max(gain, Read(frame.gain + k));
    }
    Write(sum, total + k);
    Write(AtMost(gain, 1), highest + k);
  }
}

Link::Products Compare(const ChannelFrame& frame, ConstRow total, int bins) {
  V own = Splat(0);
  V cross = Splat(0);
  V others = Splat(0);
  for (int k = 0; k < bins; k += kLanes) {
    const V a = KeptPower(frame, k);
    const V b = KeptByOthers(frame, total, k);
    own = hn::MulAdd(a, a, own);
    cross = hn::MulAdd(a, b, cross);
    others = hn::MulAdd(b, b, others);
  }
  return {Total(own), Total(cross), Total(others)};
}

// `ratio` times the others' kept power is the shared sound's power in this channel, generously.
// Where the channel's own noise buries it, a higher gain would only uncover that noise.
void Share(const ChannelFrame& frame, ConstRow total, ConstRow highest, float share, float ratio) {
  for (int k = 0; k < frame.gain.size(); k += kLanes) {
    const V shared = ratio * KeptByOthers(frame, total, k) / Read(frame.power + k);
    const V linked = hn::Min(share * Read(highest + k), shared);
    Write(hn::Max(Read(frame.gain + k), linked), frame.gain + k);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(Pool);
HWY_EXPORT(Compare);
HWY_EXPORT(Share);

namespace {

constexpr double kComparedHz = 3200;
constexpr double kMemorySeconds = 0.3;
// Cosine similarities of the two spectra: no link below the first, a full one above the second.
constexpr double kUnrelated = 0.5;
constexpr double kSameSound = 0.75;
constexpr double kHeadroom = 16;  // 12 dB, since rooms colour each channel in their own way

}  // namespace

Link::Link(const Framing& framing, int channels)
    : compared_bins_(Padded(static_cast<int>(kComparedHz / framing.bin_hz()))),
      smoothing_(framing.Decay(kMemorySeconds)),
      recent_(channels) {}

void Link::Reset() { std::ranges::fill(recent_, Products()); }

void Link::Apply(std::span<const ChannelFrame> frames, Scratch scratch) {
  if (frames.size() < 2) return;
  const Row total = scratch.TakeRow();
  const Row highest = scratch.TakeRow();
  const int compared = std::min(compared_bins_, total.size() / kVectorFloats * kVectorFloats);
  HWY_DYNAMIC_DISPATCH(Pool)(frames, 0, compared, total, highest);

  int pooled = compared;  // unrelated channels need no more
  for (const ChannelFrame& frame : frames) {
    const Products now = HWY_DYNAMIC_DISPATCH(Compare)(frame, total, compared);
    auto& [own, cross, others] = recent_[frame.channel];
    own = smoothing_ * own + now.own;
    cross = smoothing_ * cross + now.cross;
    others = smoothing_ * others + now.others;

    const double norm = std::sqrt(own * others);
    if (cross <= kUnrelated * norm || norm == 0) continue;
    const double share = std::min((cross / norm - kUnrelated) / (kSameSound - kUnrelated), 1.0);
    const double ratio = std::min(kHeadroom * cross / others, 1e12);
    HWY_DYNAMIC_DISPATCH(Pool)
    (frames, std::exchange(pooled, total.size()), total.size(), total, highest);
    HWY_DYNAMIC_DISPATCH(Share)
    (frame, total, highest, static_cast<float>(share), static_cast<float>(ratio));
  }
}

}  // namespace quell
#endif
