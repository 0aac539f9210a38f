#pragma once

#include <optional>
#include <vector>

#include "lab/media/input_file.h"

namespace quell::lab {

// Where the samples of a WAV, RF64, Wave64, AIFF or CAF file really are. Recorders that die and
// writers that cannot seek leave wrong sizes in the header, and FFmpeg believes them.
struct Chunks {
  enum class Header {
    kRight,
    kPlaceholder,  // it was streamed, and states no size
    kTooShort,     // the samples go on after their chunk
    kTooLong,      // the file ends within the chunk
  };

  // Nothing for another kind of file. Of a pipe, only the chunks before the samples are seen.
  static std::optional<Chunks> Scan(InputFile& file);

  // Whether more than chunks, tags or padding follows the samples. For a pipe, once they are read.
  // A second recording throws `FileError`.
  bool SamplesGoOn(InputFile& file) const;
  // Corrects the sizes in `head`, the bytes before the samples of a WAV or RF64 file.
  void Restate(std::string& head, std::int64_t sample_bytes, std::int64_t frames,
               std::int64_t file_size) const;
  bool is_wav() const;

  const struct ChunkDialect* dialect = nullptr;
  Header header = Header::kRight;
  ByteRange data = {};  // of a streamed pipe, it ends at `kUnknownSize`
  std::int64_t stated_file_size = 0;
  bool extensible = false;  // WAVE_FORMAT_EXTENSIBLE
  std::vector<std::string> names = {};
};

}  // namespace quell::lab
