#include "lab/media/muxer.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>

#include "lab/media/inventory.h"
#include "lab/media/layouts.h"
#include "lab/media/metadata.h"
#include "lab/media/structure.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

// MP4's chapter and timecode tracks, which the muxer makes anew from the metadata, and DVD's index.
bool IsDerived(const AVStream& stream, const AVFormatContext& format) {
  const AVCodecParameters& contents = *stream.codecpar;
  return contents.codec_type == AVMEDIA_TYPE_DATA &&
         (contents.codec_tag == MKTAG('t', 'm', 'c', 'd') ||
          contents.codec_id == AV_CODEC_ID_DVD_NAV ||
          (stream.discard == AVDISCARD_ALL && format.nb_chapters > 0));
}

std::string Describe(const AVStream& stream) {
  const AVCodecParameters& contents = *stream.codecpar;
  const char* type = av_get_media_type_string(contents.codec_type);
  char tag[AV_FOURCC_MAX_STRING_SIZE];
  return Format("stream %d (%s, %s)", stream.index, type != nullptr ? type : "unknown",
                contents.codec_id != AV_CODEC_ID_NONE
                    ? avcodec_get_name(contents.codec_id)
                    : av_fourcc_make_string(tag, contents.codec_tag));
}

bool HasIndexFirst(InputFile& file) {
  const std::vector<Mp4Box> boxes = Mp4Boxes(file, {0, file.size()});
  return std::ranges::find(boxes, "moov", &Mp4Box::type) <
         std::ranges::find(boxes, "mdat", &Mp4Box::type);
}

// The chunks that hold no metadata, or whose metadata FFmpeg reads.
constexpr char kKnownChunks[] =
    "fmt ,fact,ds64,JUNK,junk,PAD ,FLLR,PEAK,LIST,list,bext,cue ,id3 ,ID3 "
    ",FVER,COMM,CHAN,NAME,AUTH,"
    "(c) ,ANNO,desc,chan,info,kuki,pakt,free,peak";

}  // namespace

Muxer::Muxer(const Demuxer& input, const std::map<int, const Encoder*>& encoders,
             std::int64_t origin, const Container& container, PendingFile& output,
             Findings& findings)
    : input_(input),
      encoders_(encoders),
      origin_(origin),
      container_(container),
      same_container_(Container::Of(input) == &container),
      output_(output),
      findings_(findings) {
  const AVStream& main = input.main_audio();
  const bool same_codec = encoders.at(main.index)->codec().codec_id == main.codecpar->codec_id;
  if (same_container_ && (same_codec || input.Is("mov"))) tag_blocks_ = TagBlocks::Of(input);
  if (!container.Has(Container::kStreams) || tag_blocks_) output.MakeSeekable();
  bytes_ = std::make_unique<ByteStream>(output);

  AVFormatContext* format = nullptr;
  Check(avformat_alloc_output_context2(&format, nullptr, container.muxer, ""));
  format_.reset(format);
  format->pb = bytes_->io();
  if (!tag_blocks_ || input.Is("mov")) {
    CopyFileTags(input, container, *format);
    CopyChapters(input.format(), origin, container, *format);
  }
  for (const AVStream* source : Streams(input.format())) AddStream(*source);
  SetOptions();
  if (tag_blocks_) tag_blocks_->Reserve(*format);
  Check(avformat_write_header(format, nullptr));

  for (const AVStream* source : Streams(input.format())) {
    if (!IsCover(source) || !streams_.contains(source->index)) continue;
    const Handle<AVPacket> picture = Own(av_packet_clone(&source->attached_pic));
    picture->stream_index = streams_[source->index]->index;
    picture->pts = picture->dts = 0;
    Check(av_write_frame(format, picture.get()));
  }
}

void Muxer::AddStream(const AVStream& source) {
  is_kept_.push_back(true);
  if (const auto encoder = encoders_.find(source.index); encoder != encoders_.end()) {
    encoder->second->Describe(NewStreamLike(source));
  } else if (IsCover(&source)) {
    if ((source.disposition & AV_DISPOSITION_TIMED_THUMBNAILS) != 0) {
      findings_.losses.emplace_back("the pictures of its chapters are not kept");
    } else if (tag_blocks_) {
      return;
    } else if (container_.Is("ogg,matroska")) {
      EmbedCover(source, container_, *format_);
    } else if (container_.Has(Container::kCovers) &&
               IsListed(avcodec_get_name(source.codecpar->codec_id), "mjpeg,png")) {
      CopyStream(source);
    }
  } else if (IsDerived(source, input_.format())) {
    is_kept_.back() = source.codecpar->codec_tag == MKTAG('t', 'm', 'c', 'd');
  } else if (Holds(source)) {
    CopyStream(source);
  } else if (IsVideo(&source) && container_.Has(Container::kVideo)) {
    throw FileError(output_.name(), Format("%s cannot hold %s; .mkv holds most video",
                                           container_.Name().c_str(), Describe(source).c_str()));
  } else {
    is_kept_.back() = false;
    const bool is_unreadable = IsAudio(&source) && !IsDecodable(&source);
    findings_.losses.push_back(
        (is_unreadable ? "FFmpeg cannot decode " : container_.Name() + " cannot hold ") +
        Describe(source) + ", so it is left out");
  }
}

bool Muxer::Holds(const AVStream& source) const {
  const AVCodecParameters& contents = *source.codecpar;
  if (contents.codec_type == AVMEDIA_TYPE_ATTACHMENT) return container_.Is("matroska");
  if (contents.codec_type == AVMEDIA_TYPE_DATA) {
    const bool is_gopro = contents.codec_tag == MKTAG('g', 'p', 'm', 'd');
    return same_container_ &&
           (is_gopro || (container_.Is("mpegts") && container_.Holds(contents.codec_id)));
  }
  if (IsAudio(&source) || !(container_.Has(Container::kVideo) || same_container_)) return false;
  return container_.Holds(contents.codec_id) || (same_container_ && IsVideo(&source)) ||
         (container_.Is("mov") && contents.codec_id == AV_CODEC_ID_MOV_TEXT);
}

AVStream& Muxer::NewStreamLike(const AVStream& source) {
  AVStream* stream = avformat_new_stream(format_.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  streams_[source.index] = stream;
  stream->disposition = source.disposition;
  if (same_container_) stream->id = source.id;
  if (!(input_.Is("ogg") && input_.has_lone_audio() && IsAudio(&source))) {
    CopyTags(source.metadata, &stream->metadata);
  }
  if (!same_container_) av_dict_set(&stream->metadata, "handler_name", nullptr, 0);
  return *stream;
}

void Muxer::CopyStream(const AVStream& source) {
  AVStream& stream = NewStreamLike(source);
  Check(avcodec_parameters_copy(stream.codecpar, source.codecpar));
  // Within the family of MP4 the tag matters: Apple's players take HEVC only as `hvc1`.
  if (!input_.Is(container_.demuxer) || IsCover(&source) ||
      (!same_container_ && source.codecpar->codec_id != AV_CODEC_ID_HEVC)) {
    stream.codecpar->codec_tag = 0;
  }
  const bool counts_frames = container_.Is("avi,mxf") && source.r_frame_rate.num > 0;
  stream.time_base =
      counts_frames && !same_container_ ? av_inv_q(source.r_frame_rate) : source.time_base;
  stream.avg_frame_rate = source.avg_frame_rate;
  stream.r_frame_rate = source.r_frame_rate;
  stream.sample_aspect_ratio = source.sample_aspect_ratio;
  if (const char* encoder = Tag(source.metadata, "encoder"))
    av_dict_set(&stream.metadata, "encoder", encoder, 0);
  // The muxer makes the timecode track from the video's tags.
  for (const AVStream* other : Streams(input_.format())) {
    const char* reel = Tag(other->metadata, "reel_name");
    if (reel != nullptr && IsVideo(&source))
      av_dict_set(&stream.metadata, "reel_name", reel, AV_DICT_DONT_OVERWRITE);
  }
#if LIBAVCODEC_VERSION_INT < AV_VERSION_INT(60, 30, 100)  // from then on it is in the parameters
  for (const AVPacketSideData& side : std::span(source.side_data, source.nb_side_data)) {
    std::uint8_t* copy = av_stream_new_side_data(&stream, side.type, side.size);
    if (copy == nullptr) throw std::bad_alloc();
    std::copy_n(side.data, side.size, copy);
  }
#endif
}

void Muxer::SetOptions() {
  // A muxer that lacks an option is not changed by it.
  const auto set = [&](const char* option, const std::string& value) {
    av_opt_set(format_.get(), option, value.c_str(), AV_OPT_SEARCH_CHILDREN);
  };
  format_->flags |= AVFMT_FLAG_BITEXACT;  // the same input gives the same bytes
  format_->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;  // for FLAC and Dolby Vision in MP4
  if (*container_.options != 0)
    Check(av_opt_set_from_string(format_->priv_data, container_.options, nullptr, "=", ":"));
  // An edit list can then state the length to the sample.
  set("movie_timescale", std::to_string(encoders_.begin()->second->codec().sample_rate));
  // Ogg files can be joined only if their serial numbers differ.
  const std::string identity = input_.file().name() + std::to_string(input_.file().size());
  set("serial_offset", std::to_string(g_str_hash(identity.c_str()) >> 2));
  if (Tag(format_->metadata, "time_reference") != nullptr) set("write_bext", "1");
  if (container_.Is("mpegts,vob"))
    format_->max_delay = 7 * AV_TIME_BASE / 10;  // as `ffmpeg` sets it

  if (!input_.Is("mov") || !container_.Is("mp4,mov,3gp") || !input_.file().seekable() ||
      !HasIndexFirst(input_.file())) {
    return;
  }
  set("movflags", "+faststart");
  // To move the index to the front, the muxer opens its output again by name.
  av_freep(static_cast<void*>(&format_->url));
  format_->url = av_strdup(Format("file:/proc/self/fd/%d", output_.descriptor()).c_str());
}

void Muxer::Write(AVPacket& packet, AVRational time_base) {
  const auto found = streams_.find(packet.stream_index);
  if (found == streams_.end()) return;
  if (!encoders_.contains(packet.stream_index)) {
    const std::int64_t shift = av_rescale_q(origin_, {1, AV_TIME_BASE}, time_base);
    for (std::int64_t* time : {&packet.pts, &packet.dts}) {
      if (*time != AV_NOPTS_VALUE) *time = av_sat_sub64(*time, shift);
    }
  }
  av_packet_rescale_ts(&packet, time_base, found->second->time_base);
  packet.stream_index = found->second->index;
  packet.pos = -1;
  bytes_written_ += packet.size;
  Check(av_interleaved_write_frame(format_.get(), &packet));
}

void Muxer::Finish() {
  Check(av_write_trailer(format_.get()));
  if (container_.Is("aiff") && output_.size() > UINT32_MAX) {
    throw FileError(output_.name(), "this format ends at 4 GiB; use .wav, .caf or .flac");
  }
  if (container_.Is("w64")) RestateWave64();
  if (tag_blocks_) tag_blocks_->Restore(output_);
  output_.Check();
  CompareWithInput();
}

// FFmpeg counts the padding after the samples, which makes up to seven more of them.
void Muxer::RestateWave64() {
  constexpr int kChunkHeaderBytes = 24;
  InputFile file = output_.ReadBack();
  if (const std::optional<Chunks> chunks = Chunks::Scan(file)) {
    output_.Write(chunks->data.start - 8,
                  ToBytes(kChunkHeaderBytes + bytes_written_, 8, std::endian::little));
  }
}

void Muxer::CompareWithInput() {
  // A few bare frames are recognised only by their extension.
  InputFile file(output_.name() + " as " + container_.Name(), output_.descriptor());
  Findings ignored;
  const Demuxer written(file, ignored);
  std::vector<std::string>& losses = findings_.losses;
  for (const AVStream* late : Streams(input_.format()).subspan(is_kept_.size())) {
    losses.push_back(Describe(*late) + " is not in the header, so it is left out");
    is_kept_.push_back(false);
  }
  std::ranges::move(
      MissingMetadata(input_.format(), written.format(), 1.0 * origin_ / AV_TIME_BASE, is_kept_),
      std::back_inserter(losses));

  const AVChannelLayout& encoded = encoders_.at(input_.main_audio().index)->codec().ch_layout;
  if (encoded.nb_channels > 2 && Speakers(encoded) != 0 &&
      Speakers(encoded) != Speakers(written.main_audio().codecpar->ch_layout)) {
    losses.push_back(Format("the channels keep their order, but not their labels, %s",
                            LayoutName(encoded).c_str()));
  }
  if (const std::optional<Chunks>& chunks = input_.chunks()) {
    std::vector<std::string> names = chunks->names;
    std::erase_if(names,
                  [](const std::string& name) { return IsListed(name.c_str(), kKnownChunks); });
    if (!names.empty()) losses.push_back("these chunks are not kept: " + Joined(names));
  }
}

void Muxer::Check(int status) const {
  bytes_->Rethrow();
  lab::Check(status, output_.name(), "cannot write");
}

}  // namespace quell::lab
