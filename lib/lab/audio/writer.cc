#include "lab/audio/writer.h"

#include <algorithm>
#include <string_view>

#include "lab/message.h"

namespace quell::lab {
namespace {

namespace fs = std::filesystem;

struct Container {
  std::string_view extension;
  int format;  // with a subtype where the container implies one; 0 if libsndfile lacks it
};

constexpr Container kContainers[] = {
    {"wav", SF_FORMAT_WAV},
    {"wave", SF_FORMAT_WAV},
    {"flac", SF_FORMAT_FLAC},
    {"aif", SF_FORMAT_AIFF},
    {"aiff", SF_FORMAT_AIFF},
    {"au", SF_FORMAT_AU},
    {"caf", SF_FORMAT_CAF},
    {"rf64", SF_FORMAT_RF64},
    {"w64", SF_FORMAT_W64},
    {"ogg", int{SF_FORMAT_OGG} | SF_FORMAT_VORBIS},
    {"oga", int{SF_FORMAT_OGG} | SF_FORMAT_VORBIS},
    {"opus", int{SF_FORMAT_OGG} | SF_FORMAT_OPUS},
    {"mp3", int{SF_FORMAT_MPEG} | SF_FORMAT_MPEG_LAYER_III},
    {"aac", 0},
    {"m4a", 0},
    {"wma", 0},
};

const Container* FindContainer(const fs::path& path) {
  const auto* found = std::ranges::find(kContainers, Extension(path), &Container::extension);
  return found == std::end(kContainers) ? nullptr : found;
}

SF_INFO FormatFor(const fs::path& path, const AudioReader& source, const fs::path& source_path) {
  SF_INFO info = source.info();
  if (Extension(path).empty() || Extension(path) == Extension(source_path)) return info;
  const Container* container = FindContainer(path);
  if (container == nullptr || container->format == 0) {
    throw FileError(path, "cannot write this kind of file; use .wav, .flac, .ogg, .opus or .mp3");
  }
  info.format = container->format;
  if ((info.format & SF_FORMAT_SUBMASK) != 0) return info;

  int subtype = source.info().format & SF_FORMAT_SUBMASK;
  if (subtype >= SF_FORMAT_MPEG_LAYER_I) subtype = SF_FORMAT_PCM_16;  // not written into WAV
  const int nearest =
      subtype == SF_FORMAT_PCM_32 || subtype == SF_FORMAT_FLOAT || subtype == SF_FORMAT_DOUBLE
          ? SF_FORMAT_PCM_24
          : SF_FORMAT_PCM_16;
  info.format |= subtype;
  if (!sf_format_check(&info)) info.format = container->format | nearest;
  return info;
}

PendingFile& Sink(void* user) { return *static_cast<PendingFile*>(user); }

// Several of libsndfile's encoders drop the error of a failed write. This way none is missed.
SF_VIRTUAL_IO pending_io = {
    .get_filelen = [](void* user) -> sf_count_t { return Sink(user).Size(); },
    .seek = [](sf_count_t offset, int whence, void* user) -> sf_count_t {
      return Sink(user).Seek(offset, whence);
    },
    .read = [](void*, sf_count_t, void*) -> sf_count_t { return 0; },
    .write = [](const void* bytes, sf_count_t size, void* user) -> sf_count_t {
      return Sink(user).Write(bytes, size) ? size : 0;
    },
    .tell = [](void* user) -> sf_count_t { return Sink(user).Seek(0, SEEK_CUR); },
};

}  // namespace

AudioWriter::AudioWriter(const fs::path& path, SF_INFO info) : pending_(path) {
  file_.reset(sf_open_virtual(&pending_io, SFM_WRITE, &info, &pending_));
  pending_.Check();
  if (file_ == nullptr) {
    throw FileError(path, Format("cannot write %d Hz in %d channels in this format: %s",
                                 info.samplerate, info.channels, sf_strerror(nullptr)));
  }
  sf_command(file_.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
  // The peak chunk holds the time of day: without it the same input gives the same bytes.
  sf_command(file_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
}

AudioWriter::AudioWriter(const fs::path& path, const AudioReader& source,
                         const fs::path& source_path)
    : AudioWriter(path, FormatFor(path, source, source_path)) {
  for (int tag = SF_STR_FIRST; tag <= SF_STR_LAST; ++tag) {
    const char* text = sf_get_string(source.handle(), tag);
    if (text != nullptr && tag != SF_STR_SOFTWARE) sf_set_string(file_.get(), tag, text);
  }
  std::vector<int> positions(source.info().channels);
  const int bytes = static_cast<int>(positions.size() * sizeof(int));
  if (sf_command(source.handle(), SFC_GET_CHANNEL_MAP_INFO, positions.data(), bytes)) {
    sf_command(file_.get(), SFC_SET_CHANNEL_MAP_INFO, positions.data(), bytes);
  }
}

void AudioWriter::Write(const std::int16_t* samples, std::size_t frames) {
  sf_writef_short(file_.get(), samples, frames);
  Check();
}
void AudioWriter::Write(const std::int32_t* samples, std::size_t frames) {
  sf_writef_int(file_.get(), samples, frames);
  Check();
}
void AudioWriter::Write(const float* samples, std::size_t frames) {
  sf_writef_float(file_.get(), samples, frames);
  Check();
}
void AudioWriter::Write(const double* samples, std::size_t frames) {
  sf_writef_double(file_.get(), samples, frames);
  Check();
}

void AudioWriter::Commit(bool durable) {
  SF_INFO info{};
  sf_command(file_.get(), SFC_GET_CURRENT_SF_INFO, &info, sizeof info);
  const int container = info.format & SF_FORMAT_TYPEMASK;
  if (pending_.Size() > UINT32_MAX &&
      (container == SF_FORMAT_WAV || container == SF_FORMAT_WAVEX || container == SF_FORMAT_AIFF)) {
    throw FileError(pending_.path(), "this format ends at 4 GiB; use .rf64, .w64 or .flac");
  }
  file_.reset();
  pending_.Commit(durable);
}

void AudioWriter::Check() const {
  pending_.Check();
  if (sf_error(file_.get()) != SF_ERR_NO_ERROR) {
    throw FileError(pending_.path(), Format("cannot write: %s", sf_strerror(file_.get())));
  }
}

std::string Extension(const fs::path& path) {
  const g_autofree gchar* lower = g_ascii_strdown(path.extension().c_str(), -1);
  return *lower == '.' ? lower + 1 : "";
}

bool HasAudioExtension(const fs::path& path) { return FindContainer(path) != nullptr; }

}  // namespace quell::lab
