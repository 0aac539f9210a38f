#pragma once

#include "lab/audio/pending_file.h"
#include "lab/audio/reader.h"

namespace quell::lab {

// Writes an audio file block by block. Nothing appears under its name before `Commit`.
class AudioWriter {
 public:
  AudioWriter(const std::filesystem::path& path, SF_INFO info);
  // With the rate, channels, tags and format of `source`. Where the two names end differently,
  // `path` chooses the container, and the sample format stays if it can.
  AudioWriter(const std::filesystem::path& path, const AudioReader& source,
              const std::filesystem::path& source_path);

  // Interleaved.
  void Write(const std::int16_t* samples, std::size_t frames);
  void Write(const std::int32_t* samples, std::size_t frames);
  void Write(const float* samples, std::size_t frames);
  void Write(const double* samples, std::size_t frames);
  void Commit(bool durable = false);

 private:
  void Check() const;

  PendingFile pending_;
  SoundFile file_{nullptr, sf_close};
};

// In lower case and without the dot.
std::string Extension(const std::filesystem::path& path);
// Whether a name promises audio, be it of a kind that cannot be read.
bool HasAudioExtension(const std::filesystem::path& path);

}  // namespace quell::lab
