#include "lab/audio/recording.h"

#include <algorithm>
#include <cmath>

#include "lab/audio/resample.h"
#include "lab/media/decoder.h"
#include "lab/message.h"
#include "stream/sample_io.h"

namespace quell::lab {
namespace {

// About 2 hours at 48 kHz in mono. Scoring holds several copies.
constexpr std::size_t kMaxLoadedSamples = 350'000'000;

void CheckLength(const Recording& recording, std::size_t frames, const std::string& file) {
  const std::size_t most = kMaxLoadedSamples / recording.channels.size();
  if (frames <= most) return;
  throw FileError(file, Format("too long to measure: the limit is %zu minutes in this format",
                               most / recording.rate / 60));
}

void Append(std::span<const float> samples, Recording& recording, const std::string& file) {
  const std::size_t width = recording.channels.size();
  const std::size_t start = recording.frames();
  const std::size_t frames = samples.size() / width;
  CheckLength(recording, start + frames, file);
  int damaged = 0;
  for (const float sample : samples) damaged += !(std::abs(sample) <= kLargestSample);
  if (damaged > 0) throw FileError(file, "a sample is not a number, or is far out of range");
  for (std::size_t c = 0; c < width; ++c) {
    std::vector<float>& channel = recording.channels[c];
    channel.resize(start + frames);
    for (std::size_t i = 0; i < frames; ++i) channel[start + i] = samples[i * width + c];
  }
}

}  // namespace

Recording Recording::Load(const std::filesystem::path& path, int opus_rate) {
  InputFile file(path);
  Findings findings;
  Demuxer demuxer(file, findings);
  const AVStream& track = demuxer.main_audio();
  Recording recording{};
  Decoder decoder(demuxer, track, findings, [&](std::span<float> samples, std::int64_t) {
    Append(samples, recording, file.name());
  });
  recording.rate = decoder.format().rate;
  recording.channels.resize(decoder.format().channels());
  if (const std::optional<ByteRange>& pcm = demuxer.pcm(); pcm && file.seekable()) {
    const std::size_t frames = pcm->size() / PcmFrameBytes(*track.codecpar);
    CheckLength(recording, frames, file.name());
    for (std::vector<float>& channel : recording.channels) channel.reserve(frames);
  }

  const Handle<AVPacket> packet = Own(av_packet_alloc());
  while (demuxer.Read(*packet)) {
    if (packet->stream_index == track.index) decoder.Decode(*packet);
  }
  decoder.Finish();
  if (!findings.truncation.empty()) throw FileError(file.name(), findings.Truncated());
  if (!findings.damage.empty()) throw FileError(file.name(), findings.damage.front());

  recording.is_opus = track.codecpar->codec_id == AV_CODEC_ID_OPUS;
  if (recording.is_opus) {
    const int rate = opus_rate > 0 ? opus_rate : OriginalRate(*track.codecpar);
    for (auto& channel : recording.channels) channel = Resample(channel, recording.rate, rate);
    recording.rate = rate;
  }
  return recording;
}

std::vector<float> Recording::Downmix() const {
  std::vector<float> mono(frames());
  const float share = 1.0F / channels.size();
  for (const std::vector<float>& channel : channels) {
    for (std::size_t i = 0; i < mono.size(); ++i) mono[i] += share * channel[i];
  }
  return mono;
}

}  // namespace quell::lab
