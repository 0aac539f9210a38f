#pragma once

#include <gst/audio/audio.h>

#include <cstddef>
#include <vector>

#include "mapped_audio.h"
#include "quell/audio.h"

namespace quell::gst {

// Passes GStreamer's samples to the library: in place if it knows their format, and
// otherwise unpacked to 32-bit integers or doubles.
class SampleBridge {
 public:
  // Every format that it serves.
  static GstCaps* NewCaps();

  SampleBridge() = default;
  SampleBridge(const GstAudioInfo& info, std::size_t scratch_frames);

  // The longest block: at least `scratch_frames`.
  std::size_t max_frames() const { return max_frames_; }

  // Lets `edit` change the given frames through an `AudioBlock`.
  template <typename Edit>
  void Modify(const MappedAudio& audio, std::size_t first, std::size_t frames, Edit edit) {
    edit(Unpack(audio, first, frames));
    if (!scratch_.empty()) Pack(audio, first, frames);
  }

  double MeanSquare(const MappedAudio& audio);

 private:
  AudioBlock Unpack(const MappedAudio& audio, std::size_t first, std::size_t frames);
  void Pack(const MappedAudio& audio, std::size_t first, std::size_t frames);

  const GstAudioFormatInfo* format_ = nullptr;
  SampleType type_ = SampleType::kFloat;
  int channels_ = 0;
  int channels_per_plane_ = 0;
  std::size_t max_frames_ = 0;
  std::vector<void*> planes_;
  std::vector<std::byte> scratch_;  // empty if the library knows the format
};

}  // namespace quell::gst
