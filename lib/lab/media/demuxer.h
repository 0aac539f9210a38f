#pragma once

#include "lab/media/byte_stream.h"
#include "lab/media/chunks.h"
#include "lab/media/findings.h"

namespace quell::lab {

// The packets of a file with audio. It opens nothing else, and refuses playlists. What cannot be
// read throws `FileError`; where the header and the data disagree, it says so in `findings`.
class Demuxer {
 public:
  Demuxer(InputFile& file, Findings& findings);

  // By its contents.
  static bool IsMedia(const std::filesystem::path& path);

  // False at the end.
  bool Read(AVPacket& packet);

  InputFile& file() const { return file_; }
  const AVFormatContext& format() const { return *first_->format; }
  bool Is(const char* formats) const { return IsListed(format().iformat->name, formats); }
  // The track that is meant where only one is taken.
  const AVStream& main_audio() const { return *format().streams[first_->main_audio]; }
  // Whether there is nothing that the audio must stay in step with.
  bool has_lone_audio() const;
  const std::optional<Chunks>& chunks() const { return chunks_; }
  // Where the samples of a PCM file with chunks lie.
  const std::optional<ByteRange>& pcm() const { return pcm_; }
  std::int64_t position() const { return position_; }

  // Each link of an Ogg chain describes its audio anew. These two go with the last packet.
  std::size_t link() const { return link_; }
  const AVStream& stream(int index) const;

 private:
  struct Link {
    Link(InputFile& file, ByteRange range) : bytes(file, range) {}

    ByteStream bytes;
    Handle<AVFormatContext> format;
    int main_audio = 0;
  };

  std::unique_ptr<Link> Open(ByteRange range);
  void FindPcm(AVFormatContext& format);
  void CheckStructure();
  bool ReadPcm(AVPacket& packet);
  bool ReadLink(AVPacket& packet);
  void OpenNextLink();
  void CheckEnd();

  InputFile& file_;
  Findings& findings_;
  Complaint complaint_;
  std::optional<Chunks> chunks_;
  std::optional<ByteRange> pcm_;
  std::vector<ByteRange> links_;
  std::size_t link_ = 0;
  std::unique_ptr<Link> first_;
  std::unique_ptr<Link> later_;
  std::int64_t position_ = 0;
  std::int64_t audio_end_ = kUnknownSize;
  double seconds_read_ = 0;
  double audio_ticks_read_ = 0;  // in the time base of the main track
};

// Whether it is audio in a codec that FFmpeg decodes, and of a known format.
bool IsDecodable(const AVStream* stream);

}  // namespace quell::lab
