#include "lab/media/metadata.h"

#include <algorithm>

#include "lab/media/inventory.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

template <typename Object>
Object* Allocate(std::size_t size = sizeof(Object)) {
  void* memory = av_mallocz(size);
  if (memory == nullptr) throw std::bad_alloc();
  return static_cast<Object*>(memory);
}

// Xiph's chapter extension. FFmpeg 5.1 writes none into FLAC, and in Ogg it rounds the seconds up.
void AddChapterTags(int number, std::int64_t ms, const char* title, AVDictionary** tags) {
  const std::string key = Format("CHAPTER%03d", number);
  const std::string time = Format("%02" PRId64 ":%02" PRId64 ":%02" PRId64 ".%03" PRId64,
                                  ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60, ms % 1000);
  av_dict_set(tags, key.c_str(), time.c_str(), 0);
  if (title != nullptr) av_dict_set(tags, (key + "NAME").c_str(), title, 0);
}

// RFC 9639, section 8.8, as a front cover with no description.
std::string PictureBlock(const AVStream& cover, std::string_view mime_type) {
  constexpr int kFrontCover = 3;
  const auto field = [](std::uint64_t value) { return ToBytes(value, 4, std::endian::big); };
  const AVPacket& picture = cover.attached_pic;
  return field(kFrontCover) + field(mime_type.size()) + std::string(mime_type) + field(0) +
         field(cover.codecpar->width) + field(cover.codecpar->height) + field(24) + field(0) +
         field(picture.size) + std::string(AsText(picture.data, picture.size));
}

}  // namespace

void CopyTags(const AVDictionary* from, AVDictionary** to) {
  ForEachTag(from, [&](const char* key, const char* value) {
    if (!IsTechnical(key)) av_dict_set(to, key, value, AV_DICT_DONT_OVERWRITE);
  });
}

void CopyFileTags(const Demuxer& input, const Container& container, AVFormatContext& muxer) {
  const AVFormatContext& format = input.format();
  CopyTags(format.metadata, &muxer.metadata);
  if (format.nb_programs > 0 && container.Is("mpegts")) {
    CopyTags(format.programs[0]->metadata, &muxer.metadata);
  }
  // Ogg has tags only on tracks, and most audio formats have them only on the file.
  if (input.Is("ogg") && input.has_lone_audio())
    CopyTags(input.main_audio().metadata, &muxer.metadata);
  for (const AVStream* stream : Streams(format)) {
    const char* timecode = Tag(stream->metadata, "timecode");
    if (timecode != nullptr && !container.Is("mp4,mov")) {
      av_dict_set(&muxer.metadata, "timecode", timecode, AV_DICT_DONT_OVERWRITE);
    }
  }
}

void CopyChapters(const AVFormatContext& input, std::int64_t origin, const Container& container,
                  AVFormatContext& muxer) {
  int number = 0;
  for (const AVChapter* chapter : std::span(input.chapters, input.nb_chapters)) {
    const std::int64_t shift = av_rescale_q(origin, {1, AV_TIME_BASE}, chapter->time_base);
    const std::int64_t start = std::max<std::int64_t>(av_sat_sub64(chapter->start, shift), 0);
    ++number;
    if (container.Is("ogg,flac")) {
      AddChapterTags(number, av_rescale_q(start, chapter->time_base, {1, 1000}),
                     Tag(chapter->metadata, "title"), &muxer.metadata);
      continue;
    }
    if (muxer.chapters == nullptr)
      muxer.chapters = Allocate<AVChapter*>(input.nb_chapters * sizeof(void*));
    AVChapter* copy = muxer.chapters[muxer.nb_chapters++] = Allocate<AVChapter>();
    // Matroska's tags refer to chapters by their IDs.
    copy->id = IsListed(input.iformat->name, "matroska") ? chapter->id : number;
    copy->time_base = chapter->time_base;
    copy->start = start;
    copy->end = std::max(av_sat_sub64(chapter->end, shift), start);
    av_dict_copy(&copy->metadata, chapter->metadata, 0);
  }
}

void EmbedCover(const AVStream& cover, const Container& container, AVFormatContext& muxer) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get(cover.codecpar->codec_id);
  if (codec == nullptr || codec->mime_types == nullptr) return;
  const char* mime_type = codec->mime_types[0];
  if (container.Is("ogg")) {
    const std::string block = PictureBlock(cover, mime_type);
    const g_autofree gchar* text =
        g_base64_encode(reinterpret_cast<const guchar*>(block.data()), block.size());
    av_dict_set(&muxer.metadata, "METADATA_BLOCK_PICTURE", text, AV_DICT_DONT_OVERWRITE);
    return;
  }
  AVStream* attachment = avformat_new_stream(&muxer, nullptr);
  if (attachment == nullptr) throw std::bad_alloc();
  const AVPacket& picture = cover.attached_pic;
  AVCodecParameters& contents = *attachment->codecpar;
  contents.codec_type = AVMEDIA_TYPE_ATTACHMENT;
  contents.extradata = Allocate<std::uint8_t>(picture.size + AV_INPUT_BUFFER_PADDING_SIZE);
  contents.extradata_size = picture.size;
  std::copy_n(picture.data, picture.size, contents.extradata);
  CopyTags(cover.metadata, &attachment->metadata);
  const std::string name = Format("cover.%s", codec->id == AV_CODEC_ID_MJPEG ? "jpg" : codec->name);
  av_dict_set(&attachment->metadata, "filename", name.c_str(), AV_DICT_DONT_OVERWRITE);
  av_dict_set(&attachment->metadata, "mimetype", mime_type, AV_DICT_DONT_OVERWRITE);
}

}  // namespace quell::lab
