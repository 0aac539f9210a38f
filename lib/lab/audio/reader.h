#pragma once

#include <sndfile.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

namespace quell::lab {

using SoundFile = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

// Reads an audio file block by block. A file that is empty, cut short, not audio or outside the
// library's rates and channel counts throws `FileError`, at the latest when its end is read.
class AudioReader {
 public:
  explicit AudioReader(std::filesystem::path path);

  static bool IsAudio(const std::filesystem::path& path);

  // Interleaved. Returns the frames read: 0 at the end.
  std::size_t Read(std::int16_t* samples, std::size_t frames);
  std::size_t Read(std::int32_t* samples, std::size_t frames);
  std::size_t Read(float* samples, std::size_t frames);
  std::size_t Read(double* samples, std::size_t frames);

  const SF_INFO& info() const { return info_; }
  // The length in the header; 0 for a stream that has none.
  std::size_t announced_frames() const;
  SNDFILE* handle() const { return file_.get(); }

 private:
  std::size_t Count(sf_count_t frames);
  void CheckEnd() const;
  double seconds_read() const { return static_cast<double>(frames_read_) / info_.samplerate; }

  std::filesystem::path path_;
  SF_INFO info_{};
  int descriptor_;  // closed with `file_`
  SoundFile file_{nullptr, sf_close};
  std::size_t frames_read_ = 0;
};

// A whole file in memory.
struct Recording {
  // Also refuses samples that are not finite, and files too long to hold.
  static Recording Load(const std::filesystem::path& path);

  std::size_t frames() const { return channels.front().size(); }
  std::vector<float> Downmix() const;

  int rate;
  std::vector<std::vector<float>> channels;
};

}  // namespace quell::lab
