#pragma once

#include <gst/gst.h>

#include <memory>

namespace quell::gst {

struct BufferUnref {
  void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
};

using BufferPtr = std::unique_ptr<GstBuffer, BufferUnref>;

}  // namespace quell::gst
