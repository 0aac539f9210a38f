#include "lab/media/tag_blocks.h"

extern "C" {
#include <libavutil/crc.h>
#include <libavutil/opt.h>
}

#include <algorithm>

#include "lab/media/structure.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

using enum std::endian;

void SetPlaceholder(AVFormatContext& muxer, std::size_t size) {
  av_dict_set(&muxer.metadata, "comment", std::string(size, ' ').c_str(), 0);
}

FileError NoRoom(const PendingFile& output) {
  return {output.name(), "FFmpeg left no room for the tags"};
}

// ID3 and APE tags stand before and after the frames.
class OuterTags final : public TagBlocks {
 public:
  explicit OuterTags(InputFile& file) {
    const ByteRange audio = UntaggedRange(file);
    before_ = file.Read({0, audio.start});
    after_ = file.Read({audio.end, file.size()});
  }

  void Reserve(AVFormatContext& muxer) const override {
    for (const char* option : {"id3v2_version", "write_id3v2"}) {
      av_opt_set(&muxer, option, "0", AV_OPT_SEARCH_CHILDREN);
    }
    avio_write(muxer.pb, reinterpret_cast<const std::uint8_t*>(before_.data()),
               static_cast<int>(before_.size()));
  }
  void Restore(PendingFile& output) const override { output.Append(after_); }

 private:
  std::string before_;
  std::string after_;
};

// RFC 9639, section 8: all blocks but the stream's description and its seek table.
class FlacBlocks final : public TagBlocks {
 public:
  static constexpr std::size_t kLargestBlock = (1 << 24) - 1024;

  explicit FlacBlocks(InputFile& file) {
    for (const auto& [type, range] : List(file)) {
      if (type == kStreamInfo || type == kPadding || type == kSeekTable) continue;
      blocks_ += static_cast<char>(type) + file.Read({range.start + 1, range.end});
    }
  }

  std::size_t size() const { return blocks_.size(); }

  void Reserve(AVFormatContext& muxer) const override {
    av_opt_set_int(&muxer, "metadata_header_padding", std::ssize(blocks_) + 4, 0);
  }
  void Restore(PendingFile& output) const override {
    InputFile file = output.ReadBack();
    const auto written = List(file);
    const ByteRange room = {written.front().second.end, written.back().second.end};
    const std::int64_t spare = room.size() - std::ssize(blocks_) - 4;
    if (spare < 0) throw NoRoom(output);
    output.Write(room.start, blocks_ + static_cast<char>(kLast | kPadding) +
                                 ToBytes(spare, 3, big) + std::string(spare, '\0'));
  }

 private:
  enum { kStreamInfo = 0, kPadding = 1, kSeekTable = 3, kLast = 0x80 };

  static std::vector<std::pair<int, ByteRange>> List(InputFile& file) {
    std::vector<std::pair<int, ByteRange>> blocks;
    for (std::int64_t offset = UntaggedRange(file).start + 4; offset + 4 <= file.size();) {
      const std::string header = file.Read(offset, 4);
      const std::int64_t end = offset + 4 + ToInteger(header.substr(1), big);
      blocks.push_back({header[0] & (kLast - 1), {offset, end}});
      if ((header[0] & kLast) != 0) break;
      offset = end;
    }
    return blocks;
  }

  std::string blocks_;
};

// The second packet of a Vorbis or Opus stream. Both allow padding after it.
class OggComments final : public TagBlocks {
 public:
  explicit OggComments(InputFile& file) {
    for (const auto& [page, part] : Parts(file)) packet_ += file.Read(part);
  }

  void Reserve(AVFormatContext& muxer) const override {
    constexpr std::size_t kOwnBytes = 38;  // the muxer's magic, vendor, lengths and key
    SetPlaceholder(muxer, std::max(packet_.size(), kOwnBytes + 1) - kOwnBytes);
  }
  void Restore(PendingFile& output) const override {
    constexpr int kChecksumOffset = 22;
    InputFile file = output.ReadBack();
    std::size_t done = 0;
    for (const auto& [page, part] : Parts(file)) {
      std::string piece = packet_.substr(std::min(done, packet_.size()), part.size());
      piece.resize(part.size());
      done += piece.size();
      std::string bytes = file.Read({page.start, page.body.end});
      bytes.replace(part.start - page.start, piece.size(), piece);
      bytes.replace(kChecksumOffset, 4, 4, '\0');
      const std::uint32_t checksum =
          av_crc(av_crc_get_table(AV_CRC_32_IEEE), 0,
                 reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
      output.Write(page.start, bytes.replace(kChecksumOffset, 4, ToBytes(checksum, 4, big)));
    }
    if (done < packet_.size()) throw NoRoom(output);
  }

 private:
  // The first packet has a page to itself.
  static std::vector<std::pair<OggPage, ByteRange>> Parts(InputFile& file) {
    std::vector<std::pair<OggPage, ByteRange>> parts;
    std::optional<OggPage> page = OggPage::At(file, 0);
    while (page && (page = OggPage::At(file, page->body.end))) {
      ByteRange& part =
          parts.emplace_back(*page, ByteRange{page->body.start, page->body.start}).second;
      for (const std::uint8_t size : page->lacing) {
        part.end += size;
        if (size < 255) return parts;
      }
    }
    return parts;
  }

  std::string packet_;
};

// The movie's user data and metadata, and boxes at the top level such as XMP's.
class Mp4Tags final : public TagBlocks {
 public:
  explicit Mp4Tags(InputFile& file) {
    const auto append = [&](std::string& to, const Mp4Box& box, const char* types) {
      if (box.whole.end <= file.size() && IsListed(box.type.c_str(), types))
        to += file.Read(box.whole);
    };
    for (const Mp4Box& box : MovieBoxes(file)) append(inner_, box, "udta,meta,uuid");
    for (const Mp4Box& box : Mp4Boxes(file, {0, file.size()})) append(outer_, box, "uuid");
    // This item states the old encoder's delay and padding.
    const std::size_t gapless = inner_.find("iTunSMPB");
    const std::size_t item = gapless == inner_.npos ? gapless : inner_.rfind("----", gapless);
    if (item != inner_.npos) inner_.replace(item, 4, "free");
  }

  void Reserve(AVFormatContext& muxer) const override { SetPlaceholder(muxer, inner_.size() + 8); }
  void Restore(PendingFile& output) const override {
    InputFile file = output.ReadBack();
    const std::vector<Mp4Box> boxes = MovieBoxes(file);
    const auto room = std::ranges::find(boxes, "udta", &Mp4Box::type);
    const std::int64_t spare = room == boxes.end() ? 0 : room->whole.size() - std::ssize(inner_);
    if (spare < 8) throw NoRoom(output);
    output.Write(room->whole.start,
                 inner_ + ToBytes(spare, 4, big) + "free" + std::string(spare - 8, '\0'));
    output.Append(outer_);
  }

 private:
  static std::vector<Mp4Box> MovieBoxes(InputFile& file) {
    const std::vector<Mp4Box> boxes = Mp4Boxes(file, {0, file.size()});
    const auto movie = std::ranges::find(boxes, "moov", &Mp4Box::type);
    return movie == boxes.end() ? std::vector<Mp4Box>() : Mp4Boxes(file, movie->contents);
  }

  std::string inner_;
  std::string outer_;
};

}  // namespace

std::unique_ptr<TagBlocks> TagBlocks::Of(const Demuxer& input) {
  InputFile& file = input.file();
  if (!file.seekable()) return nullptr;
  if (input.Is("mp3,aac,ac3,eac3")) return std::make_unique<OuterTags>(file);
  if (input.Is("mov")) return std::make_unique<Mp4Tags>(file);
  if (input.Is("flac")) {
    auto blocks = std::make_unique<FlacBlocks>(file);
    if (blocks->size() <= FlacBlocks::kLargestBlock) return blocks;
  }
  const AVCodecID codec = input.main_audio().codecpar->codec_id;
  const auto streams = Streams(input.format());
  if (input.Is("ogg") && std::ssize(streams) - std::ranges::count_if(streams, IsCover) == 1 &&
      (codec == AV_CODEC_ID_OPUS || codec == AV_CODEC_ID_VORBIS)) {
    return std::make_unique<OggComments>(file);
  }
  return nullptr;
}

}  // namespace quell::lab
