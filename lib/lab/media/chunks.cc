#include "lab/media/chunks.h"

#include <glib.h>

#include <algorithm>

#include "lab/message.h"

namespace quell::lab {

using enum std::endian;

struct ChunkDialect {
  int header_bytes() const { return name_bytes + size_bytes; }
  std::int64_t Aligned(std::int64_t offset) const { return offset + (-offset & (alignment - 1)); }

  std::string_view magic;
  std::string_view samples;  // the name of their chunk
  std::endian order;
  int first_chunk = 12;
  int name_bytes = 4;
  int size_bytes = 4;
  int alignment = 2;
  bool size_counts_header = false;
};

namespace {

constexpr ChunkDialect kDialects[] = {
    {"RIFF", "data", little},
    {"RIFX", "data", big},
    {"RF64", "data", little},
    {"BW64", "data", little},
    {"FORM", "SSND", big},
    {"caff", "data", big, 8, 4, 8, 1},
    {"riff", "data", little, 40, 16, 8, 8, true},
};

// In RF64's first chunk, `ds64`: the sizes of the file and of the samples, then the frame count.
constexpr int kLongSizesOffset = 20;
constexpr std::int64_t kLargestSize = std::int64_t{1} << 62;
constexpr std::size_t kSectorBytes = 4096;
constexpr std::size_t kMostChunks = 10'000;

bool HasLongSizes(const ChunkDialect& dialect) { return dialect.magic.ends_with("64"); }

struct Chunk {
  std::string name;
  ByteRange contents;
};

// Nothing where no name stands.
std::optional<Chunk> ChunkAt(InputFile& file, std::int64_t offset, const ChunkDialect& dialect) {
  const std::string header = file.Read(offset, dialect.header_bytes());
  if (std::ssize(header) < dialect.header_bytes()) return {};
  const std::string name = header.substr(0, 4);
  if (!std::ranges::all_of(name, [](char c) { return g_ascii_isprint(c); })) return {};
  const std::int64_t size = std::min<std::uint64_t>(
      ToInteger(header.substr(dialect.name_bytes), dialect.order), kLargestSize);
  const std::int64_t start = offset + dialect.header_bytes();
  return Chunk{name,
               {start, std::max(start, size + (dialect.size_counts_header ? offset : start))}};
}

// A writer that cannot seek back states about 2^31, 2^32 or 2^63 bytes.
bool IsPlaceholder(std::int64_t size) {
  const auto is_just_below = [size](std::int64_t limit) {
    return size <= limit && size >= limit - (1 << 24);
  };
  return is_just_below(0x8000'0000) || is_just_below(0xFFFF'FFFF) || size > kLargestSize / 2;
}

// GStreamer's `wavenc` ends a stream with its tags and with the header that it could not go back
// to.
std::int64_t EndOfStreamedSamples(InputFile& file, std::int64_t start) {
  constexpr std::int64_t kSearchedBytes = 4096;
  const std::int64_t from = std::max(start, file.size() - kSearchedBytes);
  std::string tail = file.Read({from, file.size()});
  if (const auto at = tail.rfind("WAVEfmt "); at != tail.npos && at >= 8) tail.resize(at - 8);
  const auto list = tail.rfind("LIST");
  if (list != tail.npos && list + 8 + ToInteger(tail.substr(list + 4, 4), little) == tail.size()) {
    tail.resize(list);
  }
  return from + std::ssize(tail);
}

}  // namespace

std::optional<Chunks> Chunks::Scan(InputFile& file) {
  const auto* dialect = std::ranges::find(kDialects, file.Read(0, 4), &ChunkDialect::magic);
  if (dialect == std::end(kDialects) || file.Read(8, 4) == "AVI ") return {};
  Chunks chunks{dialect};
  chunks.stated_file_size = 8 + ToInteger(file.Read(4, 4), dialect->order);
  const auto list_from = [&](std::int64_t offset) -> std::optional<Chunk> {
    while (chunks.names.size() < kMostChunks && offset < kLargestSize) {
      std::optional<Chunk> chunk = ChunkAt(file, dialect->Aligned(offset), *dialect);
      if (!chunk || chunk->name == dialect->samples) return chunk;
      chunks.names.push_back(chunk->name);
      if (chunk->name == "fmt ")
        chunks.extensible = file.Read(chunk->contents.start, 2) == "\xFE\xFF";
      offset = chunk->contents.end;
    }
    return {};
  };
  const std::optional<Chunk> samples = list_from(dialect->first_chunk);
  if (!samples) return {};

  ByteRange& data = chunks.data = samples->contents;
  if (HasLongSizes(*dialect)) {
    const std::uint64_t size = ToInteger(file.Read(kLongSizesOffset + 8, 8), little);
    data.end = data.start + std::min<std::uint64_t>(size, kLargestSize);
  }
  const bool streamed = IsPlaceholder(data.size());
  if (!file.seekable()) {
    if (streamed || data.size() == 0) {
      chunks.header = Header::kPlaceholder;
      data.end = kUnknownSize;
    }
  } else if (data.end > file.size() + 1 && !streamed) {  // some count a pad byte that they omit
    chunks.header = Header::kTooLong;
    data.end = file.size();
  } else if (data.end > file.size() || chunks.SamplesGoOn(file)) {
    chunks.header = streamed || data.end > file.size() ? Header::kPlaceholder : Header::kTooShort;
    data.end = EndOfStreamedSamples(file, data.start);
  } else {
    list_from(data.end);
  }
  return chunks;
}

bool Chunks::SamplesGoOn(InputFile& file) const {
  // Some writers leave out the pad byte.
  for (const std::int64_t offset : {dialect->Aligned(data.end), data.end}) {
    const std::string next = file.Read(offset, 8);
    if (next.starts_with("ID3") || next.starts_with("TAG") || next == "APETAGEX") return false;
    const std::optional<Chunk> chunk = ChunkAt(file, offset, *dialect);
    if (chunk && (chunk->name == dialect->magic || chunk->name == dialect->samples) &&
        !file.Read(chunk->contents.start + kSectorBytes, 1).empty()) {
      throw FileError(file.name(), "a second recording is joined to its end; split the file first");
    }
    const std::int64_t limit =
        file.seekable() ? std::max(file.size(), stated_file_size) : stated_file_size;
    if (chunk && chunk->contents.end <= limit + 1) return false;
  }

  const std::string rest = file.Read(data.end, kSectorBytes + 1);
  const bool is_padding = rest.size() <= kSectorBytes && rest.find_first_not_of('\0') == rest.npos;
  return std::ssize(rest) >= dialect->header_bytes() && !is_padding;
}

bool Chunks::is_wav() const { return dialect->samples == "data" && dialect->size_bytes == 4; }

void Chunks::Restate(std::string& head, std::int64_t sample_bytes, std::int64_t frames,
                     std::int64_t file_size) const {
  const auto put = [&](std::size_t offset, int bytes, std::int64_t value) {
    // All ones is the usual placeholder, and stands for a size that does not fit.
    if (bytes == 4) value = std::min<std::int64_t>(value, UINT32_MAX);
    head.replace(offset, bytes, ToBytes(value, bytes, dialect->order));
  };
  if (HasLongSizes(*dialect)) {
    put(kLongSizesOffset, 8, file_size - 8);
    put(kLongSizesOffset + 8, 8, sample_bytes);
    put(kLongSizesOffset + 16, 8, frames);
    return;
  }
  put(4, 4, file_size - 8);
  put(data.start - 4, 4, sample_bytes);
  const std::size_t fact = head.find("fact" + ToBytes(4, 4, dialect->order));
  if (fact != head.npos) put(fact + 8, 4, frames);
}

}  // namespace quell::lab
