#include "lab/media/bit_rate.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace quell::lab {
namespace {

// In kb/s. Empty for a codec that has no fixed steps.
std::vector<int> Steps(AVCodecID codec, const AudioFormat& format) {
  if (codec == AV_CODEC_ID_AC3) {
    return {32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 576, 640};
  }
  if (codec != AV_CODEC_ID_MP3 && codec != AV_CODEC_ID_MP2) return {};
  if (format.rate < 16000) return {8, 16, 24, 32, 40, 48, 56, 64};
  if (format.rate < 32000) return {8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160};
  if (codec == AV_CODEC_ID_MP2)
    return {32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384};
  return {32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320};
}

// Vorbis I, section 4.2.2. It stands for a quality, whatever the packets came to.
std::int64_t NominalVorbisRate(const AVCodecParameters& audio) {
  const std::string_view headers = AsText(audio.extradata, audio.extradata_size);
  const std::size_t start = headers.find("\x01vorbis");
  if (start == headers.npos || start + 24 > headers.size()) return 0;
  return std::max(
      static_cast<std::int32_t>(ToInteger(headers.substr(start + 20, 4), std::endian::little)), 0);
}

// libvorbis has a range of rates for each format, and tells it only by refusing.
bool VorbisTakes(const AudioFormat& format, std::int64_t rate) {
  const Handle<AVCodecContext> trial =
      Own(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_VORBIS)));
  trial->sample_rate = format.rate;
  trial->ch_layout = format.layout;
  trial->sample_fmt = format.type;
  trial->bit_rate = rate;
  const bool opens = avcodec_open2(trial.get(), nullptr, nullptr) >= 0;
  CaptureLog();
  return opens;
}

}  // namespace

bool TakesBitRate(AVCodecID codec) {
  const std::string_view name = avcodec_get_name(codec);
  return !IsLossless(codec) && !name.starts_with("pcm_") && !name.starts_with("adpcm_") &&
         !name.starts_with("gsm");
}

BitRate MeasureBitRate(const Demuxer& input, const AVStream& track) {
  const AVCodecParameters& audio = *track.codecpar;
  if (audio.codec_id == AV_CODEC_ID_VORBIS) return {NominalVorbisRate(audio)};
  // These state the mean of all packets.
  const bool is_stated =
      input.Is("mov,asf") && audio.bit_rate > 0 && audio.codec_id != AV_CODEC_ID_MP3;
  if (!input.file().seekable() || is_stated) return {audio.bit_rate};

  Findings told_later;
  Demuxer again(input.file(), told_later);
  const Handle<AVPacket> packet = Own(av_packet_alloc());
  double bytes = 0;
  double seconds = 0;
  std::map<int, double> seconds_by_size;
  while (again.Read(*packet)) {
    if (packet->stream_index != track.index) continue;
    // Matroska rounds durations to milliseconds.
    const int frames = audio.codec_id == AV_CODEC_ID_OPUS ? 0 : audio.frame_size;
    const double duration = frames > 0
                                ? 1.0 * frames / audio.sample_rate
                                : packet->duration * av_q2d(again.stream(track.index).time_base);
    bytes += packet->size;
    seconds += duration;
    seconds_by_size[packet->size] += duration;
  }
  if (!(seconds > 0)) return {audio.bit_rate};
  // At a constant rate, the frames of MP3 differ by a pad byte.
  const int usual_size = std::ranges::max_element(seconds_by_size, {}, [](const auto& entry) {
                           return entry.second;
                         })->first;
  double steady_seconds = 0;
  for (const int step : {-1, 0, 1}) steady_seconds += seconds_by_size[usual_size + step];
  return {std::llround(std::min(8 * bytes / seconds, 1e8)), steady_seconds < 0.97 * seconds};
}

std::int64_t GoodBitRate(AVCodecID codec, const AudioFormat& format) {
  if (codec == AV_CODEC_ID_VORBIS) return 0;
  const bool is_modern = codec == AV_CODEC_ID_OPUS || codec == AV_CODEC_ID_AAC;
  const double mono = codec == AV_CODEC_ID_MP2 ? 160'000 : is_modern ? 96'000 : 128'000;
  const double bandwidth = std::min(1.0, format.rate / 32000.0);
  return std::llround(mono * bandwidth * (format.channels() + 1) / 2);
}

std::int64_t AllowedBitRate(AVCodecID codec, const AudioFormat& format, std::int64_t wanted,
                            bool variable) {
  const std::int64_t channels = format.channels();
  if (codec == AV_CODEC_ID_OPUS) return std::clamp(wanted, 4000 * channels, 256'000 * channels);
  if (codec == AV_CODEC_ID_AAC)
    return std::clamp(wanted, 8000 * channels, 6 * channels * format.rate);
  if (codec == AV_CODEC_ID_VORBIS && wanted > 0) {
    const double toward_range = wanted > channels * format.rate ? 0.9 : 1.1;
    for (int step = 0; step < 50 && !VorbisTakes(format, wanted); ++step)
      wanted = std::llround(wanted * toward_range);
  }
  if (codec == AV_CODEC_ID_WMAV2) return std::max<std::int64_t>(wanted, 24'000);
  const std::vector<int> steps = Steps(codec, format);
  if (steps.empty()) return wanted;
  if (variable && codec == AV_CODEC_ID_MP3) {
    return std::clamp<std::int64_t>(wanted, 1000 * steps.front(), 1000 * steps.back());
  }
  return 1000 *
         std::ranges::min(steps, {}, [&](int step) { return std::abs(1000 * step - wanted); });
}

}  // namespace quell::lab
