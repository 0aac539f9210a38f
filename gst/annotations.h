#pragma once

#include <gst/audio/audio.h>

#include <cstddef>
#include <cstdint>
#include <deque>

#include "buffer_ptr.h"

namespace quell::gst {

// Delays buffer flags and metas along with the audio. A buffer is processed in place and is pushed
// with earlier samples in it, so its flags and metas must move to a later buffer.
class Annotations {
 public:
  // Takes them off a writable buffer whose audio starts at `frame`. An audio-level meta is dropped,
  // since the level is about to change.
  void Detach(GstBuffer* input, const GstAudioInfo& info, std::uint64_t frame);
  void AddFlags(guint flags, std::uint64_t frame);

  // How many of `frames` frames from `first` on may share a buffer. The output is split where an
  // input buffer with flags or metas began, which keeps a reference timestamp or a RESYNC exact.
  std::size_t FramesBeforeNext(std::uint64_t first, std::size_t frames) const;
  // Puts them on a writable buffer that holds `frames` frames from `first` on.
  void Attach(GstBuffer* output, std::uint64_t first, std::size_t frames);

  void Clear() {
    waiting_.clear();
    clippings_.clear();
  }

 private:
  struct Annotation {
    std::uint64_t frame;
    guint flags;
    BufferPtr metas;  // has no memory; may be null
  };
  // A GstAudioClippingMeta in stream frames, so that it can be shared out among output buffers.
  struct Clipping {
    std::uint64_t first_kept;
    std::uint64_t end_of_kept;
    std::uint64_t first;  // of its buffer
    std::uint64_t end;
  };

  void DetachClipping(GstBuffer* input, const GstAudioInfo& info, std::uint64_t frame);
  void AttachClipping(GstBuffer* output, std::uint64_t first, std::size_t frames);

  std::deque<Annotation> waiting_;
  std::deque<Clipping> clippings_;
};

}  // namespace quell::gst
