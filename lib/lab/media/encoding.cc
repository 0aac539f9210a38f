#include "lab/media/encoding.h"

#include <algorithm>
#include <stdexcept>

#include "lab/media/bit_rate.h"
#include "lab/media/decoder.h"
#include "lab/media/layouts.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

struct Depth {
  int bits;
  bool is_float;
};

// Lossy audio counts as 16 bits.
Depth DepthOf(const AVCodecParameters& audio) {
  if (!IsLossless(audio.codec_id)) return {16, false};
  const std::string_view name = avcodec_get_name(audio.codec_id);
  const auto type = static_cast<AVSampleFormat>(audio.format);
  const int coded = av_get_exact_bits_per_sample(audio.codec_id);
  const int whole = coded > 0 ? coded : 8 * av_get_bytes_per_sample(type);
  if (name.starts_with("pcm_f") || type == AV_SAMPLE_FMT_FLTP) return {std::max(whole, 32), true};
  const int valid = audio.bits_per_raw_sample;
  return {valid >= 8 && valid < whole ? valid : whole, false};
}

// The deepest PCM up to `depth` that the container holds, in the byte order of its usual codec.
AVCodecID PcmFor(Depth depth, const Container& container) {
  const bool big = container.codec == AV_CODEC_ID_PCM_S16BE;
  const std::pair<bool, AVCodecID> choices[] = {
      {depth.is_float && depth.bits > 32, big ? AV_CODEC_ID_PCM_F64BE : AV_CODEC_ID_PCM_F64LE},
      {depth.is_float, big ? AV_CODEC_ID_PCM_F32BE : AV_CODEC_ID_PCM_F32LE},
      {depth.bits > 24, big ? AV_CODEC_ID_PCM_S32BE : AV_CODEC_ID_PCM_S32LE},
      {depth.bits > 16, big ? AV_CODEC_ID_PCM_S24BE : AV_CODEC_ID_PCM_S24LE},
      {depth.bits <= 8, big ? AV_CODEC_ID_PCM_S8 : AV_CODEC_ID_PCM_U8}};
  for (const auto& [fits, codec] : choices) {
    if (fits && container.Holds(codec)) return codec;
  }
  return container.codec;
}

const AVCodec* StableEncoder(AVCodecID codec) {
  const AVCodec* encoder = avcodec_find_encoder(codec);
  const bool is_stable =
      encoder != nullptr && (encoder->capabilities & AV_CODEC_CAP_EXPERIMENTAL) == 0;
  return is_stable ? encoder : nullptr;
}

const AVCodec* ChooseEncoder(const Demuxer& input, const AVCodecParameters& audio,
                             const Container& container, Findings& findings) {
  const bool same_container = Container::Of(input) == &container;
  const AVCodec* own = StableEncoder(audio.codec_id);
  if (same_container && own != nullptr && (container.Holds(own->id) || input.pcm())) {
    return own;
  }
  AVCodecID usual = container.codec;
  if (av_get_exact_bits_per_sample(usual) > 0) usual = PcmFor(DepthOf(audio), container);
  if (same_container) {
    findings.losses.push_back(Format("FFmpeg cannot write %s into %s, so it becomes %s",
                                     avcodec_get_name(audio.codec_id), container.Name().c_str(),
                                     avcodec_get_name(usual)));
  }
  const AVCodec* encoder = StableEncoder(usual);
  if (encoder == nullptr) {
    throw FileError(input.file().name(),
                    Format("this build of FFmpeg cannot encode %s", avcodec_get_name(usual)));
  }
  return encoder;
}

// The track's own if the encoder has it, or else the next above, or else the highest.
int ChooseRate(const AVCodec& encoder, const Container& container, int rate) {
  if (encoder.id == AV_CODEC_ID_OPUS || container.Is("mxf")) return 48000;
  if (encoder.id == AV_CODEC_ID_WMAV2) return std::min(rate, 48000);
  if (encoder.supported_samplerates == nullptr) return rate;
  std::vector<int> rates;
  for (const int* one = encoder.supported_samplerates; *one != 0; ++one) rates.push_back(*one);
  std::ranges::sort(rates);
  return *std::lower_bound(rates.begin(), rates.end() - 1, rate);
}

AVSampleFormat ChooseSampleType(const AVCodec& encoder, Depth depth) {
  const AVSampleFormat wanted = !IsLossless(encoder.id) || depth.is_float ? AV_SAMPLE_FMT_FLT
                                : depth.bits > 16                         ? AV_SAMPLE_FMT_S32
                                : depth.bits > 8                          ? AV_SAMPLE_FMT_S16
                                                                          : AV_SAMPLE_FMT_U8;
  const AVSampleFormat nearest = depth.bits > 16 ? AV_SAMPLE_FMT_S32 : AV_SAMPLE_FMT_S16;
  for (const AVSampleFormat packed : {wanted, nearest}) {
    for (const AVSampleFormat* type = encoder.sample_fmts; *type != AV_SAMPLE_FMT_NONE; ++type) {
      if (av_get_packed_sample_fmt(*type) == packed) return *type;
    }
  }
  return encoder.sample_fmts[0];
}

// 0 for floats and for lossy codecs.
int StoredBits(AVCodecID codec, AVSampleFormat type, Depth depth) {
  const AVSampleFormat packed = av_get_packed_sample_fmt(type);
  if (!IsLossless(codec) || packed == AV_SAMPLE_FMT_FLT || packed == AV_SAMPLE_FMT_DBL) return 0;
  if (const int exact = av_get_exact_bits_per_sample(codec); exact > 0) return exact;
  if (packed != AV_SAMPLE_FMT_S32) return 8 * av_get_bytes_per_sample(type);
  return codec == AV_CODEC_ID_WAVPACK && depth.bits > 24 ? 32 : 24;
}

}  // namespace

const AVCodec* FindEncoder(const std::string& name) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get_by_name(name.c_str());
  const AVCodec* encoder =
      codec != nullptr ? StableEncoder(codec->id) : avcodec_find_encoder_by_name(name.c_str());
  if (encoder == nullptr || encoder->type != AVMEDIA_TYPE_AUDIO) {
    throw std::invalid_argument("there is no audio encoder for '" + name +
                                "'; try aac, alac, flac, mp3, opus, vorbis or pcm_s24le");
  }
  return encoder;
}

Encoding::Encoding(const Demuxer& input, const AVStream& track, const Container& container,
                   const CodecRequest& request, Findings& findings)
    : encoder(request.encoder), original_rate(OriginalRate(*track.codecpar)) {
  const AVCodecParameters& audio = *track.codecpar;
  const std::string& file = input.file().name();
  if (encoder == nullptr) {
    encoder = ChooseEncoder(input, audio, container, findings);
  } else if (!container.Holds(encoder->id)) {
    throw FileError(file, Format("%s cannot hold %s", container.Name().c_str(), encoder->name));
  }
  const char* codec = avcodec_get_name(encoder->id);

  const Depth depth = DepthOf(audio);
  source_layout = PlainLayout(audio.ch_layout);
  format = {ChooseRate(*encoder, container, audio.sample_rate),
            ChooseLayout(*encoder, source_layout, file, findings),
            ChooseSampleType(*encoder, depth)};
  if (format.rate != audio.sample_rate) {
    (format.rate < audio.sample_rate ? findings.losses : findings.notes)
        .push_back(Format("%d Hz becomes %d Hz in %s", audio.sample_rate, format.rate, codec));
  }
  bits = StoredBits(encoder->id, format.type, depth);
  if (bits > 0 && (depth.is_float || bits < depth.bits) && request.encoder == nullptr) {
    findings.losses.push_back(Format("%d-bit %s become %d-bit integers in %s", depth.bits,
                                     depth.is_float ? "floats" : "integers", bits, codec));
  }
  if (encoder->id == audio.codec_id && input.pcm()) bits = std::min(bits, depth.bits);

  if (!TakesBitRate(encoder->id)) {
    if (request.bit_rate > 0) throw FileError(file, Format("%s takes no --bit-rate", codec));
    return;
  }
  // FFmpeg encodes only AAC-LC, which needs about twice the rate of HE-AAC.
  const bool is_he_aac =
      audio.codec_id == AV_CODEC_ID_AAC &&
      (audio.profile == FF_PROFILE_AAC_HE || audio.profile == FF_PROFILE_AAC_HE_V2);
  const bool same_container = Container::Of(input) == &container;
  if (is_he_aac && same_container && request.encoder == nullptr) {
    findings.losses.emplace_back("FFmpeg cannot encode HE-AAC, so it becomes AAC-LC");
  }
  bit_rate = request.bit_rate;
  if (bit_rate == 0 && encoder->id == audio.codec_id && !is_he_aac) {
    const BitRate own = MeasureBitRate(input, track);
    bit_rate = own.mean;
    variable_rate = own.varies;
  }
  if (bit_rate == 0 || (request.bit_rate == 0 && !same_container)) {
    bit_rate = std::max(bit_rate, GoodBitRate(encoder->id, format));
  }
  const std::int64_t allowed = AllowedBitRate(encoder->id, format, bit_rate, variable_rate);
  if (request.bit_rate > 0 && allowed != bit_rate) {
    findings.notes.push_back(Format("the nearest bit rate that %s has at %d Hz is %g kb/s", codec,
                                    format.rate, static_cast<double>(allowed) / 1000));
  }
  bit_rate = allowed;
}

}  // namespace quell::lab
