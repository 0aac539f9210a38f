#include "lab/media/demuxer.h"

#include <algorithm>
#include <tuple>

#include "lab/media/inventory.h"
#include "lab/media/structure.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

// Formats that hold their own media. FFmpeg's others include playlists and scripts, which open
// further files and URLs.
constexpr char kSelfContained[] =
    "aac,ac3,aiff,amr,ape,asf,au,avi,avr,caf,dsf,dss,dts,dv,eac3,epaf,flac,flv,iff,ircam,loas,"
    "matroska,mov,mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nut,ogg,oma,pvf,rm,sds,shn,sox,tak,"
    "truehd,tta,voc,w64,wav,wv,wve";
constexpr char kUnreadable[] = "cannot be read as audio";
constexpr std::int64_t kPcmPacketBytes = 1 << 16;

// Null for a file of no known kind. The extension only settles doubts.
const AVInputFormat* Probe(ByteStream& bytes, const std::filesystem::path& name, int* score) {
  CaptureLog();
  const AVInputFormat* type = nullptr;
  const std::string hint = "file" + name.extension().string();
  *score = av_probe_input_buffer2(bytes.io(), &type, hint.c_str(), nullptr, 0, 0);
  bytes.Rethrow();
  return type;
}

}  // namespace

Demuxer::Demuxer(InputFile& file, Findings& findings) : file_(file), findings_(findings) {
  const std::string head = file.Read(0, 8);
  if (head.empty()) throw FileError(file.name(), "the file is empty");
  // These may have their index at the end.
  if (head.ends_with("ftyp") || head.starts_with("caff")) file.MakeSeekable();
  chunks_ = Chunks::Scan(file);
  links_ = {{0, file.size()}};
  if (file.seekable() && head.starts_with("OggS")) {
    const OggChain chain(file);
    links_ = chain.links;
    if (chain.ends_within_page) {
      findings_.truncation = "it ends within an Ogg page";
    } else if (chain.lacks_last_page) {
      findings_.notes.emplace_back("the Ogg stream has no end mark, so it may be cut short");
    }
  }
  first_ = Open(links_.front());
  if (links_.size() > 1 && !has_lone_audio()) {
    throw FileError(file.name(), "joined Ogg files can be read only if each has a single track");
  }
  CheckStructure();
}

bool Demuxer::IsMedia(const std::filesystem::path& path) {
  try {
    InputFile file(path);
    ByteStream bytes(file, {0, file.size()});
    int score = 0;
    const AVInputFormat* type = Probe(bytes, {}, &score);
    return type != nullptr && score > AVPROBE_SCORE_RETRY && IsListed(type->name, kSelfContained);
  } catch (const FileError&) {
    return false;
  }
}

std::unique_ptr<Demuxer::Link> Demuxer::Open(ByteRange range) {
  auto link = std::make_unique<Link>(file_, range);
  const auto check = [&](int status) {
    link->bytes.Rethrow();
    Check(status, file_.name(), kUnreadable);
  };
  int score = 0;
  const AVInputFormat* type = Probe(link->bytes, file_.name(), &score);
  if (type == nullptr) throw FileError(file_.name(), Format("%s: unknown format", kUnreadable));
  if (!IsListed(type->name, kSelfContained)) {
    throw FileError(file_.name(), Format("%s: its format, %s, is a playlist or not supported",
                                         kUnreadable, type->name));
  }

  AVFormatContext* format = Own(avformat_alloc_context()).release();
  format->pb = link->bytes.io();
  format->opaque = &complaint_;
  format->flags |= AVFMT_FLAG_GENPTS;
  format->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
    return AVERROR(EPERM);
  };
  AVDictionary* options = nullptr;
  if (chunks_ && chunks_->header != Chunks::Header::kRight) {
    av_dict_set(&options, "ignore_length", "1", 0);
  }
  const int status = avformat_open_input(&format, "", type, &options);
  av_dict_free(&options);
  link->format.reset(format);
  check(status);
  if (IsListed(type->name, "mov")) complaint_ = {};  // about boxes that playing does not need

  if (chunks_) FindPcm(*format);
  if (!pcm_) {
    link->bytes.ReleaseAsRead();
    check(avformat_find_stream_info(format, nullptr));
  }
  const auto streams = Streams(*format);
  const auto rank = [](const AVStream* stream) {
    return std::tuple(IsAudio(stream), IsDecodable(stream),
                      stream->disposition & AV_DISPOSITION_DEFAULT);
  };
  const auto main = std::ranges::max_element(streams, {}, rank);
  if (main == streams.end() || !IsAudio(*main)) {
    throw FileError(file_.name(), Format("%s: it has no audio track", kUnreadable));
  }
  link->main_audio = (*main)->index;
  return link;
}

void Demuxer::FindPcm(AVFormatContext& format) {
  if (!chunks_ || format.nb_streams == 0) return;
  AVCodecParameters& audio = *format.streams[0]->codecpar;
  // FFmpeg 5.1 takes 24 valid bits in 32 for Cool Edit's floats.
  if (audio.codec_id == AV_CODEC_ID_PCM_F24LE && chunks_->extensible) {
    audio.codec_id = AV_CODEC_ID_PCM_S32LE;
  }
  if (PcmFrameBytes(audio) <= 0 || !IsAudio(format.streams[0])) return;
  audio.bits_per_raw_sample = audio.bits_per_coded_sample;
  // In AIFF and CAF a few fields come before the samples.
  position_ = chunks_->is_wav() ? chunks_->data.start : avio_tell(format.pb);
  if (position_ >= chunks_->data.start && position_ <= chunks_->data.end) {
    pcm_ = ByteRange{position_, chunks_->data.end};
  }
}

void Demuxer::CheckStructure() {
  constexpr char kShorter[] = "it is shorter than its header says";
  if (chunks_ && chunks_->header == Chunks::Header::kTooLong) findings_.truncation = kShorter;
  if (chunks_ && chunks_->header == Chunks::Header::kTooShort) {
    if (!pcm_ && !chunks_->is_wav()) {
      throw FileError(file_.name(), "its header states less audio than the file holds");
    }
    findings_.notes.emplace_back("its header states less audio than there is; all of it is read");
  }
  if (!file_.seekable()) return;
  if (Is("mp3,aac")) audio_end_ = UntaggedRange(file_).end;
  if ((Is("avi") && IsAviCutShort(file_)) || (Is("asf") && IsAsfCutShort(file_))) {
    findings_.truncation = kShorter;
  }
  if (!Is("mov")) return;
  for (const Mp4Box& box : Mp4Boxes(file_, {0, file_.size()})) {
    if (box.whole.end > file_.size() && IsListed(box.type.c_str(), "mdat,moov,moof")) {
      findings_.truncation = kShorter;
    }
  }
}

bool Demuxer::has_lone_audio() const {
  return std::ranges::count_if(Streams(format()), [](const AVStream* stream) {
           return IsAudio(stream) || IsVideo(stream) ||
                  stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
         }) == 1;
}

const AVStream& Demuxer::stream(int index) const {
  return later_ ? *later_->format->streams[later_->main_audio] : *format().streams[index];
}

bool Demuxer::Read(AVPacket& packet) {
  av_packet_unref(&packet);
  while (!(pcm_ ? ReadPcm(packet) : ReadLink(packet))) {
    if (link_ + 1 == links_.size()) {
      CheckEnd();
      return false;
    }
    OpenNextLink();
  }
  return true;
}

bool Demuxer::ReadPcm(AVPacket& packet) {
  const int frame = PcmFrameBytes(*main_audio().codecpar);
  const std::int64_t wanted = std::min(kPcmPacketBytes, pcm_.value_or(ByteRange()).end - position_);
  if (wanted < frame) return false;
  file_.Release(position_);
  if (av_new_packet(&packet, static_cast<int>(wanted)) < 0) throw std::bad_alloc();
  const std::span<std::uint8_t> room(packet.data, packet.size);
  int size = 0;
  while (size < frame) {
    const std::size_t count = file_.ReadSome(position_ + size, room.subspan(size));
    if (count == 0) return false;
    size += static_cast<int>(count);
  }
  av_shrink_packet(&packet, size - size % frame);
  position_ += packet.size;
  return true;
}

bool Demuxer::ReadLink(AVPacket& packet) {
  const Link& link = later_ ? *later_ : *first_;
  for (;; av_packet_unref(&packet)) {
    const int status = av_read_frame(link.format.get(), &packet);
    link.bytes.Rethrow();
    if (status == AVERROR(EAGAIN)) continue;
    if (status == AVERROR_EOF || packet.pos >= audio_end_) return false;
    if (status < 0 && avio_feof(link.bytes.io())) {
      if (findings_.truncation.empty()) complaint_.text = "it ends within a packet";
      return false;
    }
    Check(status, file_.name(), Format("damaged after %.2f s", seconds_read_));

    const AVStream* source = link.format->streams[packet.stream_index];
    if (IsCover(source) || (later_ && source->index != link.main_audio)) continue;
    if (later_) packet.stream_index = first_->main_audio;
    position_ = std::max(position_, links_[link_].start + packet.pos);
    if (const std::int64_t time = std::max(packet.pts, packet.dts); time != AV_NOPTS_VALUE) {
      const double end = static_cast<double>(time) + static_cast<double>(packet.duration);
      seconds_read_ = std::max(seconds_read_, end * av_q2d(source->time_base));
      if (source->index == link.main_audio) audio_ticks_read_ = end;
    }
    // Without a stated size, the last read of a WAV file comes up short.
    const bool may_be_short = chunks_ && chunks_->header != Chunks::Header::kRight;
    if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0 && !may_be_short && complaint_.text.empty()) {
      complaint_.text = Format("a packet near %.2f s is incomplete", seconds_read_);
    }
    return true;
  }
}

void Demuxer::OpenNextLink() {
  later_ = Open(links_[++link_]);
  if (std::ranges::count_if(Streams(*later_->format), IsAudio) > 1) {
    throw FileError(file_.name(), "joined Ogg files can be read only if each has a single track");
  }
  for (const std::string& missing : MissingMetadata(*later_->format, format())) {
    findings_.losses.push_back(Format("of joined part %zu, %s", link_ + 1, missing.c_str()));
  }
}

void Demuxer::CheckEnd() {
  if (pcm_ && chunks_ && !file_.seekable() && chunks_->header == Chunks::Header::kRight) {
    if (pcm_->end - position_ >= PcmFrameBytes(*main_audio().codecpar)) {
      findings_.truncation = "it is shorter than its header says";
    } else if (chunks_->SamplesGoOn(file_)) {
      throw FileError(file_.name(),
                      "its header states less audio than there is; give it as a file, not a pipe");
    }
  }
  if (!findings_.truncation.empty()) return;
  // These state a duration, but not so exactly that a file could be refused for it.
  constexpr double kSlackSeconds = 0.25;
  constexpr double kShortestWmaFrameSeconds = 0.03;
  const double stated = static_cast<double>(format().duration) / AV_TIME_BASE;
  if (Is("matroska,flv,mxf") && seconds_read_ < stated - kSlackSeconds &&
      format().duration_estimation_method == AVFMT_DURATION_FROM_STREAM) {
    findings_.damage.push_back(
        Format("it is cut short: it states %.2f s, and ends at %.2f s", stated, seconds_read_));
  } else if (Is("avi") && audio_ticks_read_ + 0.5 < main_audio().nb_frames && file_.seekable()) {
    // This demuxer skips damage without a complaint.
    findings_.losses.emplace_back("it holds less audio than it states, so it may be damaged");
  } else if (!complaint_.text.empty()) {
    findings_.damage.push_back("it is damaged, and some of it may be missing: " + complaint_.text);
  } else if (Is("asf") && seconds_read_ < stated - kShortestWmaFrameSeconds) {
    findings_.notes.push_back(
        Format("it states %.2f s, and ends at %.2f s", stated, seconds_read_));
  }
}

bool IsDecodable(const AVStream* stream) {
  const AVCodecParameters& audio = *stream->codecpar;
  return IsAudio(stream) && avcodec_find_decoder(audio.codec_id) != nullptr &&
         audio.sample_rate > 0;
}

}  // namespace quell::lab
