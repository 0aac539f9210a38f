#include "lab/media/containers.h"

#include <glib.h>

#include <algorithm>
#include <cstring>

namespace quell::lab {
namespace {

using enum Container::Trait;

constexpr int kMovie = kTracks | kVideo;

constexpr Container kContainers[] = {
    {"wav,wave,bwf", "wav", "wav", AV_CODEC_ID_PCM_S16LE, kStreams, "rf64=auto"},
    {"rf64", "wav", "wav", AV_CODEC_ID_PCM_S16LE, 0, "rf64=always"},
    {"w64", "w64", "w64", AV_CODEC_ID_PCM_S16LE},
    {"aiff,aif,aifc", "aiff", "aiff", AV_CODEC_ID_PCM_S16BE, kCovers, "write_id3v2=1"},
    {"caf", "caf", "caf", AV_CODEC_ID_PCM_S16BE},
    {"au,snd", "au", "au", AV_CODEC_ID_PCM_S16BE},
    {"flac", "flac", "flac", AV_CODEC_ID_FLAC, kCovers},
    {"wv", "wv", "wv", AV_CODEC_ID_WAVPACK},
    {"ogg,oga", "ogg", "ogg", AV_CODEC_ID_VORBIS, kStreams},
    {"opus", "ogg", "ogg", AV_CODEC_ID_OPUS, kStreams},

    {"ogv", "ogg", "ogg", AV_CODEC_ID_VORBIS, kMovie | kStreams},
    {"mp3", "mp3", "mp3", AV_CODEC_ID_MP3, kCovers},
    {"mp2", "mp3", "mp2", AV_CODEC_ID_MP2, kStreams},
    {"aac,adts", "aac", "adts", AV_CODEC_ID_AAC, kStreams, "write_id3v2=1"},
    {"ac3", "ac3", "ac3", AV_CODEC_ID_AC3, kStreams},
    {"eac3,ec3", "eac3", "eac3", AV_CODEC_ID_EAC3, kStreams},
    {"mp4,m4v", "mov", "mp4", AV_CODEC_ID_AAC, kMovie | kCovers},
    {"m4a,m4b,m4r", "mov", "mp4", AV_CODEC_ID_AAC, kTracks | kCovers, "brand='M4A '"},
    {"mov", "mov", "mov", AV_CODEC_ID_AAC, kMovie},
    {"3gp,3gpp", "mov", "3gp", AV_CODEC_ID_AAC, kMovie},
    {"mkv", "matroska", "matroska", AV_CODEC_ID_FLAC, kMovie},
    {"mka", "matroska", "matroska", AV_CODEC_ID_FLAC, kTracks},
    {"webm,weba", "matroska", "webm", AV_CODEC_ID_OPUS, kMovie},
    {"ts", "mpegts", "mpegts", AV_CODEC_ID_AAC, kMovie | kStreams, "mpegts_copyts=1"},
    {"m2ts,mts", "mpegts", "mpegts", AV_CODEC_ID_AC3, kMovie | kStreams,
     "mpegts_copyts=1:mpegts_m2ts_mode=1"},
    {"mpg,mpeg,vob", "mpeg", "vob", AV_CODEC_ID_MP2, kMovie | kStreams},
    {"avi", "avi", "avi", AV_CODEC_ID_MP3, kMovie},
    {"flv", "flv", "flv", AV_CODEC_ID_AAC, kMovie},
    {"wmv,asf", "asf", "asf", AV_CODEC_ID_WMAV2, kMovie},
    {"wma", "asf", "asf", AV_CODEC_ID_WMAV2, kTracks},
    {"mxf", "mxf", "mxf", AV_CODEC_ID_PCM_S16LE, kMovie},
};

// The codecs of the muxers that `avformat_query_codec` knows too little about.
constexpr std::pair<const char*, const char*> kCodecLists[] = {
    {"ogg", "vorbis,opus,flac,theora,vp8"},
    {"webm", "opus,vorbis,vp8,vp9,av1,webvtt"},
    {"mpegts",
     "aac,aac_latm,ac3,eac3,mp2,mp3,opus,pcm_bluray,h264,hevc,mpeg1video,mpeg2video,mpeg4,vc1,"
     "dvb_subtitle,dvb_teletext,hdmv_pgs_subtitle,klv,timed_id3"},
    {"vob", "mp2,mp3,ac3,pcm_dvd,mpeg1video,mpeg2video,mpeg4,h264,dvd_subtitle"},
    {"mxf", "pcm_s16le,pcm_s24le,mpeg2video,h264,dnxhd,dvvideo,prores,jpeg2000"},
};

// Where one demuxer reads several containers, the contents tell which.
std::string LikelyExtension(const Demuxer& input) {
  const AVCodecID codec = input.main_audio().codecpar->codec_id;
  const bool has_video = std::ranges::any_of(Streams(input.format()), IsVideo);
  if (input.Is("mp3")) return codec == AV_CODEC_ID_MP3 ? "mp3" : "mp2";
  if (input.Is("ogg")) return has_video ? "ogv" : codec == AV_CODEC_ID_OPUS ? "opus" : "ogg";
  if (!input.Is("mov")) return "";
  const char* brand = Tag(input.format().metadata, "major_brand");
  return brand == nullptr || brand[0] == 'q' ? "mov" : has_video ? "mp4" : "m4a";
}

}  // namespace

const Container* Container::Named(const std::string& extension) {
  const auto* found = std::ranges::find_if(kContainers, [&](const Container& container) {
    return !extension.empty() && IsListed(extension.c_str(), container.extensions);
  });
  return found == std::end(kContainers) ? nullptr : found;
}

const Container* Container::Of(const Demuxer& input) {
  const Container* named = Named(Extension(input.file().name()));
  const Container* likely = Named(LikelyExtension(input));
  if (named != nullptr && input.Is(named->demuxer) && !input.Is("mp3")) return named;
  if (likely != nullptr) return likely;
  const auto* found = std::ranges::find_if(
      kContainers, [&](const Container& container) { return input.Is(container.demuxer); });
  return found == std::end(kContainers) ? nullptr : found;
}

bool Container::Holds(AVCodecID id) const {
  for (const auto& [name, codecs] : kCodecLists) {
    if (Is(name)) return IsListed(avcodec_get_name(id), codecs);
  }
  const AVOutputFormat* type = av_guess_format(muxer, nullptr, nullptr);
  return type != nullptr &&
         (id == codec || avformat_query_codec(type, id, FF_COMPLIANCE_NORMAL) == 1);
}

bool Container::MarksDelay(AVCodecID id) const {
  return id == AV_CODEC_ID_OPUS || Is("mp4,mov,3gp,mp3");
}

std::string Container::Name() const {
  return '.' + std::string(extensions, std::strcspn(extensions, ","));
}

std::string Extension(const std::filesystem::path& path) {
  const g_autofree gchar* lower = g_ascii_strdown(path.extension().c_str(), -1);
  return *lower == '.' ? lower + 1 : "";
}

}  // namespace quell::lab
