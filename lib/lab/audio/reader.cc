#include "lab/audio/reader.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "lab/jobs.h"
#include "lab/message.h"
#include "quell/suppressor.h"
#include "stream/sample_io.h"

namespace quell::lab {
namespace {

namespace fs = std::filesystem;

// About 2 hours at 48 kHz in mono. Scoring holds several copies.
constexpr std::size_t kMaxLoadedSamples = 350'000'000;

// libsndfile keeps the reason why it could not open a file in a global.
std::mutex open_mutex;

// A writer that cannot seek back leaves a size near 2^31, 2^32 or 2^63 in the header.
bool IsPlaceholder(double bytes) {
  return std::abs(bytes - 0x1p31) <= 0x1p24 || std::abs(bytes - 0x1p32) <= 0x1p24 || bytes > 0x1p62;
}

// libsndfile plays what there is of a file that was cut short, and says so only in its log.
std::string Log(SNDFILE* file) {
  char log[4096] = "";
  sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
  return log;
}

// Looks for a line like "data : 32000 (should be 900)".
bool HasShortChunk(const std::string& log) {
  constexpr std::string_view kObjection = " (should be ";
  for (const char* chunk : {"\ndata :", " SSND :", " Data Size   :", "\nriff :", " Riff size :"}) {
    const char* line = std::strstr(log.c_str(), chunk);
    if (line == nullptr) continue;
    char* rest = nullptr;
    const double announced = std::strtod(line + std::strlen(chunk), &rest);
    if (std::string_view(rest).starts_with(kObjection) && !IsPlaceholder(announced) &&
        announced > std::strtod(rest + kObjection.size(), nullptr) + 1) {
      return true;
    }
  }
  return false;
}

}  // namespace

AudioReader::AudioReader(fs::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw FileError(path_, g_strerror(errno));
  {
    const std::scoped_lock lock(open_mutex);
    file_.reset(sf_open_fd(descriptor_, SFM_READ, &info_, SF_TRUE));
    if (file_ == nullptr) {
      std::error_code ignored;
      if (fs::is_directory(path_, ignored)) throw FileError(path_, "this is a folder, not a file");
      if (fs::file_size(path_, ignored) == 0) throw FileError(path_, "the file is empty");
      throw FileError(path_, Format("cannot be read as audio: %s", sf_strerror(nullptr)));
    }
  }
  if (HasShortChunk(Log(handle()))) {
    throw FileError(path_, "the file is truncated: it is shorter than its header says");
  }
  if (info_.samplerate < kMinRate || info_.samplerate > kMaxRate || info_.channels > kMaxChannels) {
    throw FileError(
        path_, Format("%d Hz in %d channels is outside the limits: %d to %d Hz, up to %d channels",
                      info_.samplerate, info_.channels, kMinRate, kMaxRate, kMaxChannels));
  }
}

bool AudioReader::IsAudio(const fs::path& path) {
  const std::scoped_lock lock(open_mutex);
  SF_INFO info{};
  return SoundFile(sf_open(path.c_str(), SFM_READ, &info), sf_close) != nullptr;
}

std::size_t AudioReader::Read(std::int16_t* samples, std::size_t frames) {
  return Count(sf_readf_short(handle(), samples, frames));
}
std::size_t AudioReader::Read(std::int32_t* samples, std::size_t frames) {
  return Count(sf_readf_int(handle(), samples, frames));
}
std::size_t AudioReader::Read(float* samples, std::size_t frames) {
  return Count(sf_readf_float(handle(), samples, frames));
}
std::size_t AudioReader::Read(double* samples, std::size_t frames) {
  return Count(sf_readf_double(handle(), samples, frames));
}

std::size_t AudioReader::announced_frames() const {
  return info_.seekable && info_.frames != SF_COUNT_MAX ? info_.frames : 0;
}

std::size_t AudioReader::Count(sf_count_t frames) {
  ThrowIfStopped();
  if (sf_error(handle()) != SF_ERR_NO_ERROR) {
    throw FileError(path_, Format("truncated or damaged, or beyond libsndfile, after %.2f s: %s",
                                  seconds_read(), sf_strerror(handle())));
  }
  if (frames == 0) CheckEnd();
  frames_read_ += frames;
  return frames;
}

void AudioReader::CheckEnd() const {
  // The length of an MP3 file may be an estimate from its first frame.
  const bool is_mp3 = (info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
  // An Ogg file has its length on its last page.
  const bool is_cut_ogg =
      announced_frames() == 0 && Log(handle()).find("ended unexpectedly") != std::string::npos;
  if (frames_read_ < announced_frames() * (is_mp3 ? 0.98 : 1) || is_cut_ogg) {
    throw FileError(path_,
                    Format("the file is truncated: it breaks off after %.2f s", seconds_read()));
  }
  constexpr long kRoomForTags = 4096;
  if (is_mp3 && info_.seekable &&
      lseek(descriptor_, 0, SEEK_CUR) + kRoomForTags < static_cast<long>(fs::file_size(path_))) {
    throw FileError(path_, Format("only %.2f s can be read, since this MP3 file does not state its "
                                  "length; convert it to WAV first",
                                  seconds_read()));
  }
  if (frames_read_ == 0) throw FileError(path_, "the file is empty: it holds no samples");
}

Recording Recording::Load(const fs::path& path) {
  constexpr std::size_t kBlock = 8192;
  AudioReader reader(path);
  const std::size_t width = reader.info().channels;
  const auto check_length = [&](std::size_t frames) {
    if (frames > kMaxLoadedSamples / width) {
      throw FileError(path, Format("too long to measure: the limit is %zu minutes in this format",
                                   kMaxLoadedSamples / width / reader.info().samplerate / 60));
    }
  };
  check_length(reader.announced_frames());

  Recording recording{reader.info().samplerate, std::vector<std::vector<float>>(width)};
  for (std::vector<float>& channel : recording.channels) channel.reserve(reader.announced_frames());
  std::vector<float> block(kBlock * width);
  while (const std::size_t frames = reader.Read(block.data(), kBlock)) {
    const std::size_t start = recording.frames();
    check_length(start + frames);
    int damaged = 0;
    for (const float sample : block) damaged += !(std::abs(sample) <= kLargestSample);
    if (damaged > 0) throw FileError(path, "a sample is not a number, or is far out of range");
    for (std::size_t c = 0; c < width; ++c) {
      std::vector<float>& channel = recording.channels[c];
      channel.resize(start + frames);
      for (std::size_t i = 0; i < frames; ++i) channel[start + i] = block[i * width + c];
    }
  }
  return recording;
}

std::vector<float> Recording::Downmix() const {
  std::vector<float> mono(frames());
  const float share = 1.0F / channels.size();
  for (const std::vector<float>& channel : channels) {
    for (std::size_t i = 0; i < mono.size(); ++i) mono[i] += share * channel[i];
  }
  return mono;
}

}  // namespace quell::lab
