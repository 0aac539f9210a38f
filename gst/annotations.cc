#include "annotations.h"

#include <gst/audio/audio.h>

#include <algorithm>
#include <utility>

namespace quell::gst {
namespace {

// The flags that say something about a buffer's first frame.
constexpr guint kFlagsOfFirstFrame =
    GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_RESYNC | GST_BUFFER_FLAG_MARKER;

// True of a meta that describes the memory rather than the audio in it, or that cannot be moved.
bool StaysOnBuffer(const GstMeta& meta) {
  static const GQuark kMemory = g_quark_from_static_string(GST_META_TAG_MEMORY_STR);
  static const GQuark kMemoryReference = g_quark_from_static_string("memory-reference");
  const GType api = meta.info->api;
  return api == GST_AUDIO_META_API_TYPE || GST_META_FLAG_IS_SET(&meta, GST_META_FLAG_LOCKED) ||
         !meta.info->transform_func || gst_meta_api_type_has_tag(api, kMemory) ||
         gst_meta_api_type_has_tag(api, kMemoryReference);
}

gboolean MoveMeta(GstBuffer* input, GstMeta** meta, gpointer user_data) {
  if (StaysOnBuffer(**meta)) return TRUE;
  if ((*meta)->info->api != GST_AUDIO_LEVEL_META_API_TYPE) {
    BufferPtr& holder = *static_cast<BufferPtr*>(user_data);
    if (!holder) holder.reset(gst_buffer_new());
    GstMetaTransformCopy whole = {.region = FALSE, .offset = 0, .size = static_cast<gsize>(-1)};
    (*meta)->info->transform_func(holder.get(), *meta, input, _gst_meta_transform_copy, &whole);
  }
  *meta = nullptr;
  return TRUE;
}

}  // namespace

void Annotations::Detach(GstBuffer* input, std::uint64_t frame) {
  const guint flags = GST_BUFFER_FLAGS(input) & kFlagsOfFirstFrame;
  GST_BUFFER_FLAG_UNSET(input, kFlagsOfFirstFrame);
  BufferPtr metas;
  gst_buffer_foreach_meta(input, MoveMeta, &metas);
  if (flags != 0 || metas) waiting_.push_back({frame, flags, std::move(metas)});
}

void Annotations::AddFlags(guint flags, std::uint64_t frame) {
  if (waiting_.empty() || waiting_.back().frame != frame) waiting_.push_back({frame, 0, nullptr});
  waiting_.back().flags |= flags;
}

std::size_t Annotations::FramesBeforeNext(std::uint64_t first, std::size_t frames) const {
  for (const Annotation& annotation : waiting_) {
    if (annotation.frame > first) return std::min<std::uint64_t>(frames, annotation.frame - first);
  }
  return frames;
}

void Annotations::Attach(GstBuffer* output, std::uint64_t frame) {
  for (; !waiting_.empty() && waiting_.front().frame <= frame; waiting_.pop_front()) {
    const Annotation& annotation = waiting_.front();
    GST_BUFFER_FLAG_SET(output, annotation.flags);
    if (annotation.metas) {
      gst_buffer_copy_into(output, annotation.metas.get(), GST_BUFFER_COPY_META, 0, -1);
    }
  }
}

}  // namespace quell::gst
