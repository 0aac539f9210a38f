#include "lab/media/decoder.h"

#include <algorithm>
#include <utility>

#include "lab/message.h"
#include "quell/suppressor.h"

namespace quell::lab {
namespace {

std::span<float> Floats(const AVFrame& frame) {
  return {reinterpret_cast<float*>(frame.data[0]),
          static_cast<std::size_t>(frame.nb_samples) * frame.ch_layout.nb_channels};
}

}  // namespace

Decoder::Decoder(const Demuxer& demuxer, const AVStream& track, Findings& findings,
                 Listener listener)
    : demuxer_(demuxer),
      track_(track),
      findings_(findings),
      listener_(std::move(listener)),
      format_{track.codecpar->sample_rate, PlainLayout(track.codecpar->ch_layout)} {
  Open(track);
  if (format_.rate <= 0 || format_.channels() <= 0) {
    throw FileError(demuxer.file().name(), "cannot be read as audio: no packet can be decoded");
  }
  if (format_.rate < kMinRate || format_.rate > kMaxRate || format_.channels() > kMaxChannels) {
    throw FileError(
        demuxer.file().name(),
        Format("%d Hz in %d channels is outside the limits: %d to %d Hz, up to %d channels",
               format_.rate, format_.channels(), kMinRate, kMaxRate, kMaxChannels));
  }
}

void Decoder::Open(const AVStream& stream) {
  const std::string& file = demuxer_.file().name();
  const std::string failure =
      Format("cannot decode %s", avcodec_get_name(stream.codecpar->codec_id));
  const AVCodec* type = avcodec_find_decoder(stream.codecpar->codec_id);
  if (type == nullptr) throw FileError(file, failure + ": FFmpeg has no decoder for this codec");
  codec_ = Own(avcodec_alloc_context3(type));
  Check(avcodec_parameters_to_context(codec_.get(), stream.codecpar), file, failure);
  codec_->pkt_timebase = stream.time_base;
  // Many MP3 encoders have written wrong checksums.
  if (IsLossless(type->id)) codec_->err_recognition = AV_EF_CRCCHECK;
  Check(avcodec_open2(codec_.get(), type, nullptr), file, failure);
  codec_->opaque = &complaint_;
  first_packet_.reset();
}

void Decoder::Decode(const AVPacket& packet) {
  if (std::exchange(link_, demuxer_.link()) != demuxer_.link()) {
    Send(nullptr);
    Open(demuxer_.stream(packet.stream_index));
  }
  if (packet.size == 0) return;  // it would pass for the end
  if (codec_->codec_id == AV_CODEC_ID_VORBIS && demuxer_.Is("ogg")) CorrectVorbisEnd(packet);
  const double start = seconds();
  last_was_bad_ = !Send(&packet);
  if ((last_was_bad_ || !complaint_.text.empty()) && first_damage_seconds_ < 0) {
    first_damage_seconds_ = start;
  }
  if (!last_was_bad_) return;
  ++bad_packets_;
  const std::int64_t length =
      av_rescale_q(packet.duration, codec_->pkt_timebase, {1, format_.rate});
  if (frames_ > 0) silence_owed_ += std::clamp<std::int64_t>(length, 0, format_.rate);
}

bool Decoder::Send(const AVPacket* packet) {
  int status = avcodec_send_packet(codec_.get(), packet);
  while (status >= 0 && (status = avcodec_receive_frame(codec_.get(), frame_.get())) >= 0) {
    if (packet != nullptr && demuxer_.Is("mov")) TrimPadding(*packet);
    Deliver();
  }
  return status == AVERROR(EAGAIN) || status == AVERROR_EOF;
}

// FFmpeg applies the start of an MP4 edit list, but not its end.
void Decoder::TrimPadding(const AVPacket& packet) {
  if (frame_->pts == AV_NOPTS_VALUE || track_.start_time == AV_NOPTS_VALUE ||
      track_.duration <= 0 || IsLossless(codec_->codec_id)) {
    return;
  }
  const std::int64_t end = av_sat_add64(track_.start_time, track_.duration);
  if (frame_->pts >= end || av_sat_add64(packet.pts, packet.duration) > end) return;
  const std::int64_t left =
      av_rescale_q(av_sat_sub64(end, frame_->pts), track_.time_base, {1, frame_->sample_rate});
  if (left > 0 && left < frame_->nb_samples) frame_->nb_samples = static_cast<int>(left);
}

// Vorbis's first packet yields no samples. Where all audio is on one Ogg page FFmpeg counts it,
// and trims that much too much from the end.
void Decoder::CorrectVorbisEnd(const AVPacket& packet) {
  if (!first_packet_) first_packet_.emplace(packet.pos, packet.duration);
  const auto [page, duration] = *first_packet_;
  std::uint8_t* trims = av_packet_get_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, nullptr);
  if (trims == nullptr || packet.pos != page) return;
  const std::int64_t trim = ToInteger(AsText(trims + 4, 4), std::endian::little);
  std::ranges::copy(ToBytes(std::max<std::int64_t>(trim - duration, 0), 4, std::endian::little),
                    trims + 4);
}

void Decoder::Deliver() {
  const AudioFormat found = {frame_->sample_rate, PlainLayout(frame_->ch_layout),
                             static_cast<AVSampleFormat>(frame_->format)};
  if (!converter_ || converter_->from() != found) {
    FlushConverter();
    converter_ = std::make_unique<Converter>(found, format_, demuxer_.file().name());
    const bool is_wider = found.rate > format_.rate || found.channels() > format_.channels();
    if (is_wider && !std::exchange(was_narrowed_, true)) {
      findings_.losses.push_back(
          Format("at %.2f s it changes to %s at %d Hz, which becomes %s at %d Hz", seconds(),
                 LayoutName(found.layout).c_str(), found.rate, LayoutName(format_.layout).c_str(),
                 format_.rate));
    }
  }
  while (silence_owed_ > 0) {
    const std::int64_t length = std::min<std::int64_t>(silence_owed_, 1024);
    std::vector<float> silence(length * format_.channels());
    Emit(silence, AV_NOPTS_VALUE);
    silence_owed_ -= length;
  }
  Emit(Floats(converter_->Convert(frame_->extended_data, frame_->nb_samples)),
       frame_->pts == AV_NOPTS_VALUE
           ? AV_NOPTS_VALUE
           : av_rescale_q(frame_->pts, codec_->pkt_timebase, {1, format_.rate}));
}

void Decoder::FlushConverter() {
  if (converter_) Emit(Floats(converter_->Convert(nullptr, 0)), AV_NOPTS_VALUE);
}

void Decoder::Emit(std::span<float> samples, std::int64_t timestamp) {
  if (samples.empty()) return;
  listener_(samples, timestamp);
  frames_ += std::ssize(samples) / format_.channels();
}

void Decoder::Finish() {
  Send(nullptr);
  FlushConverter();
  if (frames_ == 0) {
    throw FileError(demuxer_.file().name(),
                    bad_packets_ > 0 ? "cannot be read as audio: no packet can be decoded"
                    : !findings_.truncation.empty() ? "it is cut short before its first sample"
                                                    : "the file is empty: it holds no samples");
  }
  CheckLength();
  if (bad_packets_ == 1 && last_was_bad_ && first_damage_seconds_ >= seconds()) {
    findings_.notes.push_back(
        Format("it is cut short within its last packet, at %.2f s", seconds()));
  } else if (first_damage_seconds_ >= 0) {
    findings_.damage.push_back(Format("the audio is damaged at %.2f s", first_damage_seconds_) +
                               (bad_packets_ > 0
                                    ? Format("; packets that cannot be decoded: %d", bad_packets_)
                                    : ": " + complaint_.text));
  }
}

// For the formats whose header counts the samples.
void Decoder::CheckLength() {
  if (!demuxer_.Is("flac,mp3,au,wv,tta,ape,nistsphere") || track_.duration <= 0 ||
      demuxer_.format().duration_estimation_method != AVFMT_DURATION_FROM_STREAM) {
    return;
  }
  // A Xing header counts the codec's delay and padding, and may count itself.
  constexpr int kMp3Slack = 4 * 1152;
  const std::int64_t stated = av_rescale_q(track_.duration, track_.time_base, {1, format_.rate});
  const int slack = !demuxer_.Is("mp3") ? 0 : format_.rate < 32000 ? kMp3Slack / 2 : kMp3Slack;
  if (frames_ + slack < stated) {
    findings_.truncation = Format("it states %.2f s, and holds %.2f s",
                                  static_cast<double>(stated) / format_.rate, seconds());
  }
}

int OriginalRate(const AVCodecParameters& audio) {
  if (audio.codec_id != AV_CODEC_ID_OPUS || audio.extradata_size < 16) return audio.sample_rate;
  // RFC 7845, section 5.1.
  const std::uint64_t rate = ToInteger(AsText(audio.extradata + 12, 4), std::endian::little);
  return rate >= kMinRate && rate <= kMaxRate ? static_cast<int>(rate) : audio.sample_rate;
}

}  // namespace quell::lab
