#include "lab/track_cleaner.h"

#include <algorithm>
#include <utility>

#include "lab/message.h"

namespace quell::lab {
namespace {

// Timestamps that stray less than this are rounded, or follow a codec's blocks. More is a gap, or
// the drift of a clock.
constexpr double kJitterSeconds = 0.02;

}  // namespace

TrackCleaner::TrackCleaner(const Demuxer& input, const AVStream& track, const Settings& settings,
                           const Target& target, Findings& findings)
    : findings_(findings),
      decoder_(input, track, findings,
               [this](std::span<float> samples, std::int64_t time) { Process(samples, time); }),
      suppressor_(settings),
      encoder_(Encoding(input, track, target.container, target.codec, findings),
               decoder_.format().rate, target.container, target.file, target.listener),
      channels_(decoder_.format().channels()),
      // Ogg's timestamps start again in each link, and often have gaps that no player keeps.
      keeps_timestamps_(target.container.Has(Container::kTracks) &&
                        !(input.Is("ogg") && input.has_lone_audio())),
      has_video_(std::ranges::any_of(Streams(input.format()), IsVideo)),
      names_next_gap_(input.Is("mpegts,mpeg,asf")) {
  const int rate = decoder_.format().rate;
  suppressor_.Configure({.rate = rate, .channels = decoder_.format().channels()});
  lead_ = suppressor_.delay() * channels_;
  if (target.origin) origin_ = av_rescale(*target.origin, rate, AV_TIME_BASE);
}

void TrackCleaner::Plot() {
  before_.emplace(decoder_.format().rate);
  after_.emplace(decoder_.format().rate);
}

void TrackCleaner::Process(std::span<float> samples, std::int64_t timestamp) {
  if (timestamp != AV_NOPTS_VALUE) FollowTimestamp(timestamp);
  if (before_) Show(samples, *before_);
  suppressor_.Process(AudioBlock::Interleaved(samples.data(), samples.size() / channels_));
  Encode(samples);
}

void TrackCleaner::FollowTimestamp(std::int64_t timestamp) {
  const std::int64_t start = av_sat_sub64(timestamp, decoder_.frames());
  if (!origin_) origin_ = start;
  const std::int64_t offset = av_sat_sub64(start, *origin_);
  if (offset_ && std::abs(1.0 * offset - *offset_) <= kJitterSeconds * decoder_.format().rate)
    return;
  if (offset_ && std::exchange(names_next_gap_, false)) {
    findings_.notes.push_back(Format("the timestamps jump at %.2f s, so audio may be missing there",
                                     1.0 * decoder_.frames() / decoder_.format().rate));
  }
  if (keeps_timestamps_) encoder_.Shift(offset_ ? decoder_.frames() : 0, offset);
  offset_ = offset;
}

void TrackCleaner::Encode(std::span<float> samples) {
  const std::size_t dropped = std::min(lead_, samples.size());
  lead_ -= dropped;
  if (after_) Show(samples.subspan(dropped), *after_);
  encoder_.Encode(samples.subspan(dropped));
}

void TrackCleaner::Finish() {
  decoder_.Finish();
  std::vector<float> tail(suppressor_.delay() * channels_);
  suppressor_.Drain(AudioBlock::Interleaved(tail.data(), suppressor_.delay()));
  Encode(tail);
  encoder_.Finish(findings_);

  const double offset_seconds = 1.0 * offset_.value_or(0) / decoder_.format().rate;
  if (has_video_ && !keeps_timestamps_ && std::abs(offset_seconds) > 2 * kJitterSeconds) {
    findings_.notes.push_back(Format(
        "the audio starts late or has gaps; without its timestamps it ends %.2f s %s the video",
        std::abs(offset_seconds), offset_seconds > 0 ? "ahead of" : "behind"));
  }
}

std::vector<Panel> TrackCleaner::Panels(const std::string& name) const {
  if (!before_ || !after_) return {};
  return {before_->ToPanel("Before: " + name, before_->PeakDb()),
          after_->ToPanel("After", before_->PeakDb())};
}

void TrackCleaner::Show(std::span<const float> samples, Spectrogram& picture) const {
  std::vector<float> mono(samples.size() / channels_);
  for (std::size_t i = 0; i < samples.size(); ++i) mono[i / channels_] += samples[i] / channels_;
  picture.Add(mono);
}

}  // namespace quell::lab
