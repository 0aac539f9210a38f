#include "lab/media/ffmpeg.h"

extern "C" {
#include <libavutil/avstring.h>
}

#include <cstdio>
#include <mutex>
#include <utility>

#include "lab/message.h"

namespace quell::lab {
namespace {

// The first error since the last `Check`. It says more than the status does.
thread_local std::string logged_reason;

Complaint* ComplaintOf(void* source) {
  const AVClass* type = source != nullptr ? *static_cast<const AVClass**>(source) : nullptr;
  void* opaque = nullptr;
  if (type == avformat_get_class()) opaque = static_cast<AVFormatContext*>(source)->opaque;
  if (type == avcodec_get_class()) opaque = static_cast<AVCodecContext*>(source)->opaque;
  return static_cast<Complaint*>(opaque);
}

void Log(void* source, int level, const char* format, std::va_list arguments) {
  if (level > AV_LOG_ERROR) return;
  char line[200];
  std::vsnprintf(line, sizeof line, format, arguments);
  std::string text = line;
  text.erase(text.find_last_not_of(" .!\n") + 1);
  for (char& c : text) c = g_ascii_isprint(c) ? c : ' ';  // it may quote the file
  if (logged_reason.empty()) logged_reason = text;
  Complaint* complaint = ComplaintOf(source);
  if (complaint != nullptr && complaint->text.empty()) complaint->text = text;
}

}  // namespace

void FfmpegDeleter::operator()(AVFormatContext* format) const {
  if (format->iformat != nullptr) {
    avformat_close_input(&format);
  } else {
    avformat_free_context(format);
  }
}

void FfmpegDeleter::operator()(AVIOContext* io) const {
  av_freep(static_cast<void*>(&io->buffer));
  avio_context_free(&io);
}

void CaptureLog() {
  static std::once_flag once;
  std::call_once(once, av_log_set_callback, Log);
  logged_reason.clear();
}

int Check(int status, const std::string& file, std::string_view failure) {
  std::string reason = std::exchange(logged_reason, {});
  if (status >= 0) return status;
  if (reason.empty()) {
    char text[AV_ERROR_MAX_STRING_SIZE];
    reason = av_make_error_string(text, sizeof text, status);
  }
  throw FileError(file, std::string(failure) + ": " + reason);
}

bool IsListed(const char* name, const char* list) { return av_match_list(name, list, ',') > 0; }

const char* Tag(const AVDictionary* tags, const char* key) {
  const AVDictionaryEntry* tag = av_dict_get(tags, key, nullptr, 0);
  return tag != nullptr ? tag->value : nullptr;
}

bool IsLossless(AVCodecID codec) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(codec);
  return descriptor != nullptr && (descriptor->props & AV_CODEC_PROP_LOSSLESS) != 0 &&
         codec != AV_CODEC_ID_DTS;  // only one of its profiles is
}

std::string LayoutName(const AVChannelLayout& layout) {
  char name[256];
  av_channel_layout_describe(&layout, name, sizeof name);
  return name;
}

}  // namespace quell::lab
