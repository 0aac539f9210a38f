#include "lab/media/structure.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace quell::lab {

using enum std::endian;

std::optional<OggPage> OggPage::At(InputFile& file, std::int64_t offset) {
  constexpr std::size_t kFixedBytes = 27;
  const std::string header = file.Read(offset, kFixedBytes + 255);
  if (!header.starts_with("OggS") || header.size() < kFixedBytes) return {};
  const int segments = static_cast<std::uint8_t>(header[kFixedBytes - 1]);
  const std::int64_t body = offset + kFixedBytes + segments;
  OggPage page = {header[5], header.substr(kFixedBytes, segments), offset, {body, body}};
  for (const std::uint8_t size : page.lacing) page.body.end += size;
  return page;
}

OggChain::OggChain(InputFile& file) : links({{0, file.size()}}) {
  constexpr std::size_t kSearchedBytes = 1 << 12;
  bool in_audio = false;
  for (std::int64_t offset = 0; offset < file.size();) {
    const std::optional<OggPage> page = OggPage::At(file, offset);
    if (!page) {  // damage, or a tag
      offset +=
          1 + std::min(file.Read(offset + 1, kSearchedBytes + 3).find("OggS"), kSearchedBytes - 1);
      continue;
    }
    if (page->begins_stream() && in_audio) {
      links.back().end = offset;
      links.push_back({offset, file.size()});
    }
    in_audio = !page->begins_stream();
    ends_within_page = page->body.end > file.size();
    lacks_last_page = !page->ends_stream();
    // A page that was cut short states a size that reaches into whatever was joined to it.
    const bool is_whole = page->body.end == file.size() || file.Read(page->body.end, 4) == "OggS";
    offset = is_whole ? page->body.end : offset + 1;
  }
}

std::vector<Mp4Box> Mp4Boxes(InputFile& file, ByteRange parent) {
  std::vector<Mp4Box> boxes;
  for (std::int64_t offset = parent.start; offset <= parent.end - 8;) {
    const std::string header = file.Read(offset, 16);
    if (header.size() < 8) break;
    std::uint64_t size = ToInteger(header.substr(0, 4), big);
    const std::int64_t contents = offset + (size == 1 ? 16 : 8);
    if (size == 1) size = ToInteger(header.substr(8), big);
    if (size == 0) size = parent.end - offset;
    if (size < 8 || size > INT64_MAX / 2) break;
    const std::int64_t end = offset + size;
    boxes.push_back({header.substr(4, 4), {offset, end}, {contents, end}});
    offset = end;
  }
  return boxes;
}

bool IsAviCutShort(InputFile& file) {
  std::int64_t offset = 0;
  while (file.Read(offset, 4) == "RIFF") {
    const std::uint64_t size = ToInteger(file.Read(offset + 4, 4), little);
    if (size == UINT32_MAX) return false;  // it was streamed
    offset += 8 + size;
  }
  return offset > file.size();
}

bool IsAsfCutShort(InputFile& file) {
  constexpr int kSizeOffset = 40;
  constexpr int kFlagsOffset = 88;
  const std::string head = file.Read(0, 1 << 16);
  const std::size_t start = head.find("\xA1\xDC\xAB\x8C\x47\xA9\xCF\x11");
  if (start == head.npos || start + kFlagsOffset >= head.size()) return false;
  const bool is_broadcast = (head[start + kFlagsOffset] & 1) != 0;
  return !is_broadcast &&
         std::cmp_greater(ToInteger(head.substr(start + kSizeOffset, 8), little), file.size());
}

ByteRange UntaggedRange(InputFile& file) {
  ByteRange range = {0, file.size()};
  for (std::string id3;
       (id3 = file.Read(range.start, 10)).starts_with("ID3") && id3.size() == 10;) {
    std::int64_t size = 0;
    for (const char digit : id3.substr(6)) size = size << 7 | (digit & 0x7F);
    const bool has_footer = (id3[5] & 0x10) != 0;
    range.start = std::min(range.start + size + (has_footer ? 20 : 10), range.end);
  }

  const auto last = [&](std::int64_t size) {
    return size <= range.size() ? file.Read(range.end - size, size) : "";
  };
  for (;;) {
    std::int64_t size = 0;
    if (const std::string ape = last(32); ape.starts_with("APETAGEX")) {
      const bool has_header = (ape[23] & 0x80) != 0;
      size = ToInteger(ape.substr(12, 4), little) + (has_header ? 32 : 0);
    } else if (const std::string lyrics = last(15); lyrics.ends_with("LYRICS200")) {
      size = 15 + std::strtol(lyrics.c_str(), nullptr, 10);
    } else if (range.end == file.size() && last(128).starts_with("TAG")) {
      size = 128;
    }
    if (size <= 0 || size > range.size()) return range;
    range.end -= size;
  }
}

}  // namespace quell::lab
