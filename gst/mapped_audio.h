#pragma once

#include <gst/audio/audio.h>

#include <cstddef>

#include "buffer_ptr.h"

namespace quell::gst {

// The samples of a buffer in either layout, for as long as this object lives.
class MappedAudio {
 public:
  // Throws if the buffer does not hold audio as `info` describes it.
  MappedAudio(const GstAudioInfo& info, GstBuffer* buffer, GstMapFlags access);
  MappedAudio(const MappedAudio&) = delete;
  MappedAudio& operator=(const MappedAudio&) = delete;
  ~MappedAudio() { gst_audio_buffer_unmap(&audio_); }

  std::size_t frames() const { return audio_.n_samples; }
  // Interleaved audio has one plane.
  std::byte* At(int plane, std::size_t frame) const {
    return static_cast<std::byte*>(audio_.planes[plane]) + frame * frame_bytes_;
  }

  // Shifts this audio towards its start by `later.frames()`, and fills its end from `later`.
  void ShiftIn(const MappedAudio& later) const;

 private:
  GstAudioBuffer audio_;
  std::size_t frame_bytes_;  // within one plane
};

BufferPtr NewSilence(const GstAudioInfo& info, std::size_t frames);

}  // namespace quell::gst
