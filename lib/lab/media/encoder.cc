#include "lab/media/encoder.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>
#include <cmath>
#include <utility>

#include "lab/message.h"

namespace quell::lab {
namespace {

constexpr char kFailure[] = "cannot encode";
constexpr int kVorbisQuality = 6;
// In b/s for each channel. From here on, FFmpeg's fast AAC coder keeps speech closer to its source
// than the default one does, in a third of the time.
constexpr std::int64_t kLeastFastAacRate = 48'000;

// For depths that have no sample type of their own: an encoder drops the lower bits unrounded.
void RoundTo(int bits, std::span<float> samples) {
  const float steps = std::ldexp(1.0F, bits - 1);
  for (float& sample : samples) {
    sample = std::rint(std::min(sample * steps, steps - 1)) * (1 / steps);
  }
}

}  // namespace

Encoder::Encoder(const Encoding& encoding, int rate, const Container& container, std::string file,
                 Listener listener)
    : file_(std::move(file)),
      listener_(std::move(listener)),
      format_(encoding.format),
      converter_({rate, encoding.source_layout}, format_, file_),
      bits_(encoding.bits),
      codec_(Own(avcodec_alloc_context3(encoding.encoder))),
      queue_(Own(av_audio_fifo_alloc(format_.type, format_.channels(), 1))) {
  if (!container.Is("mpegts,adts")) codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  Open(encoding);
  if (codec_->codec_id == AV_CODEC_ID_WMAV2 || codec_->codec_id == AV_CODEC_ID_WMAV1) {
    // A WMA decoder drops two frames, and this encoder is late by only one.
    frames_sent_ = -codec_->frame_size;
    const Handle<AVFrame> silence = NewFrame(format_, codec_->frame_size);
    av_samples_set_silence(silence->extended_data, 0, silence->nb_samples, format_.channels(),
                           format_.type);
    av_audio_fifo_write(queue_.get(), reinterpret_cast<void**>(silence->extended_data),
                        silence->nb_samples);
  } else if (!container.MarksDelay(codec_->codec_id)) {
    unmarked_delay_ = frames_sent_ = codec_->initial_padding;
    samples_to_skip_ =
        av_rescale(unmarked_delay_, rate, format_.rate) * encoding.source_layout.nb_channels;
  }
}

void Encoder::Open(const Encoding& encoding) {
  AVCodecContext& codec = *codec_;
  codec.sample_rate = format_.rate;
  codec.ch_layout = format_.layout;
  codec.sample_fmt = format_.type;
  codec.time_base = {1, format_.rate};
  codec.bits_per_raw_sample = bits_;
  codec.bit_rate = encoding.bit_rate;
  const auto set = [&](const char* option, const char* value) {
    av_opt_set(&codec, option, value, AV_OPT_SEARCH_CHILDREN);
  };
  if (codec.codec_id == AV_CODEC_ID_AAC &&
      codec.bit_rate >= kLeastFastAacRate * format_.channels()) {
    set("aac_coder", "fast");
  }
  if (codec.codec_id == AV_CODEC_ID_MP3 && encoding.variable_rate) set("abr", "1");
  if (codec.codec_id == AV_CODEC_ID_OPUS && format_.layout.order != AV_CHANNEL_ORDER_NATIVE) {
    set("mapping_family", "255");
  }
  if (codec.codec_id == AV_CODEC_ID_VORBIS && codec.bit_rate == 0) {
    codec.flags |= AV_CODEC_FLAG_QSCALE;
    codec.global_quality = kVorbisQuality * FF_QP2LAMBDA;
  }
  const std::string rate = codec.bit_rate > 0 ? Format(" and %g kb/s", codec.bit_rate / 1e3) : "";
  Check(avcodec_open2(&codec, encoding.encoder, nullptr), file_,
        Format("%s %s as %s at %d Hz%s", kFailure, LayoutName(format_.layout).c_str(),
               avcodec_get_name(codec.codec_id), format_.rate, rate.c_str()));
  if (codec.codec_id == AV_CODEC_ID_OPUS && codec.extradata_size >= 16) {  // see `OriginalRate`
    std::ranges::copy(ToBytes(encoding.original_rate, 4, std::endian::little),
                      codec.extradata + 12);
  }
}

void Encoder::Describe(AVStream& stream) const {
  Check(avcodec_parameters_from_context(stream.codecpar, codec_.get()), file_, kFailure);
  stream.codecpar->initial_padding -= static_cast<int>(unmarked_delay_);
  stream.time_base = codec_->time_base;
}

void Encoder::Shift(std::int64_t frame, std::int64_t offset) {
  const int rate = converter_.from().rate;
  shifts_.emplace_back(frame == 0 ? INT64_MIN : av_rescale(frame, format_.rate, rate),
                       av_rescale(offset, format_.rate, rate));
}

void Encoder::Encode(std::span<float> samples) {
  const std::size_t skipped = std::min(samples_to_skip_, samples.size());
  for (const float sample : samples.first(skipped)) skipped_energy_ += sample * sample;
  samples_to_skip_ -= skipped;
  samples = samples.subspan(skipped);
  if (samples.empty()) return;

  if (bits_ > 0 && bits_ < 8 * av_get_bytes_per_sample(format_.type)) RoundTo(bits_, samples);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(samples.data());
  Queue(
      converter_.Convert(&bytes, static_cast<int>(samples.size() / converter_.from().channels())));
}

void Encoder::Queue(AVFrame& converted) {
  if (converted.nb_samples == 0) return;
  if (codec_->frame_size == 0) return Send(&converted);
  Check(av_audio_fifo_write(queue_.get(), reinterpret_cast<void**>(converted.extended_data),
                            converted.nb_samples),
        file_, kFailure);
  while (av_audio_fifo_size(queue_.get()) >= codec_->frame_size) SendQueued(codec_->frame_size);
}

void Encoder::SendQueued(int frames) {
  const Handle<AVFrame> frame = NewFrame(format_, frames);
  av_audio_fifo_read(queue_.get(), reinterpret_cast<void**>(frame->extended_data), frames);
  Send(frame.get());
}

void Encoder::Send(AVFrame* frame) {
  if (frame != nullptr) frame->pts = std::exchange(frames_sent_, frames_sent_ + frame->nb_samples);
  Check(avcodec_send_frame(codec_.get(), frame), file_, kFailure);
  for (;;) {
    const int status = avcodec_receive_packet(codec_.get(), packet_.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    Check(status, file_, kFailure);
    if (packet_->pts == AV_NOPTS_VALUE) packet_->pts = frames_sent_;
    const bool is_padding = packets_++ * codec_->frame_size >= frames_sent_;
    if (frame == nullptr && unmarked_delay_ > 0 && is_padding) continue;
    for (; !shifts_.empty() && shifts_.front().first <= packet_->pts; shifts_.pop_front()) {
      shift_ = shifts_.front().second;
    }
    last_timestamp_ = std::max(av_sat_add64(packet_->pts, shift_), last_timestamp_ + 1);
    packet_->pts = packet_->dts = last_timestamp_;
    listener_(*packet_);
  }
}

void Encoder::Finish(Findings& findings) {
  Queue(converter_.Convert(nullptr, 0));
  if (const int rest = av_audio_fifo_size(queue_.get()); rest > 0) SendQueued(rest);
  if (frames_sent_ == unmarked_delay_) {
    throw FileError(file_, "the audio is shorter than the delay of this codec");
  }
  Send(nullptr);

  constexpr double kAudiblePower = 1e-6;  // -60 dBFS
  if (skipped_energy_ > kAudiblePower * unmarked_delay_ * format_.channels()) {
    findings.notes.push_back(
        Format("the first %.0f ms are muted to keep the sync, since this format cannot mark the "
               "delay of %s",
               1000.0 * unmarked_delay_ / format_.rate, avcodec_get_name(codec_->codec_id)));
  }
}

}  // namespace quell::lab
