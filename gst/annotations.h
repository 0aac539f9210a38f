#pragma once

#include <gst/gst.h>

#include <cstddef>
#include <cstdint>
#include <deque>

#include "buffer_ptr.h"

namespace quell::gst {

// Flags and metas that wait for their audio. A buffer is processed in place and leaves with
// earlier audio in it, so what it said about its own must move to a later buffer.
class Annotations {
 public:
  // Takes them off a writable buffer whose audio starts at `frame`. An audio-level meta is dropped,
  // for the level is about to change.
  void Detach(GstBuffer* input, std::uint64_t frame);
  void AddFlags(guint flags, std::uint64_t frame);

  // How many of `frames` frames from `first` on may share a buffer. Annotated audio starts a new
  // one, which keeps a reference timestamp or a RESYNC exact.
  std::size_t FramesBeforeNext(std::uint64_t first, std::size_t frames) const;
  // Gives a writable buffer whose audio starts at `frame` what belongs to it.
  void Attach(GstBuffer* output, std::uint64_t frame);

  void Clear() { waiting_.clear(); }

 private:
  struct Annotation {
    std::uint64_t frame;
    guint flags;
    BufferPtr metas;  // has no memory; may be null
  };

  std::deque<Annotation> waiting_;
};

}  // namespace quell::gst
