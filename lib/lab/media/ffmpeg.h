// FFmpeg's objects as owning handles, and its errors as exceptions.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>

namespace quell::lab {

struct FfmpegDeleter {
  void operator()(AVAudioFifo* fifo) const { av_audio_fifo_free(fifo); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwrContext* resampler) const { swr_free(&resampler); }
  void operator()(AVFormatContext* format) const;
  void operator()(AVIOContext* io) const;
};

template <typename Object>
using Handle = std::unique_ptr<Object, FfmpegDeleter>;

// Takes the result of an allocation.
template <typename Object>
Handle<Object> Own(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return Handle<Object>(object);
}

// Silences FFmpeg's log, and forgets what it has logged. From then on, the first error that a
// format or codec context logs is stored in the `Complaint` that its `opaque` points to: demuxers
// and decoders skip much damage with no other sign of it.
void CaptureLog();
struct Complaint {
  std::string text;
};

// For a negative `status`, throws `FileError` with `failure` and FFmpeg's reason.
int Check(int status, const std::string& file, std::string_view failure);

// Whether `name` is in a list with commas.
bool IsListed(const char* name, const char* list);
// Null if there is no such tag.
const char* Tag(const AVDictionary* tags, const char* key);
template <typename Visitor>
void ForEachTag(const AVDictionary* tags, const Visitor& visit) {
  const AVDictionaryEntry* tag = nullptr;
  while ((tag = av_dict_get(tags, "", tag, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    visit(tag->key, tag->value);
  }
}

inline std::span<AVStream* const> Streams(const AVFormatContext& format) {
  return {format.streams, format.nb_streams};
}
inline bool IsAudio(const AVStream* stream) {
  return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}
inline bool IsCover(const AVStream* stream) {
  return (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
}
inline bool IsVideo(const AVStream* stream) {
  return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !IsCover(stream);
}
// 0 for compressed audio.
inline int PcmFrameBytes(const AVCodecParameters& audio) {
  return av_get_exact_bits_per_sample(audio.codec_id) / 8 * audio.ch_layout.nb_channels;
}
bool IsLossless(AVCodecID codec);
std::string LayoutName(const AVChannelLayout& layout);

}  // namespace quell::lab
