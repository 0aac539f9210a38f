#include "annotations.h"

#include <algorithm>
#include <utility>

#include "mapped_audio.h"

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
  // GstParentBufferMeta has no tags before GStreamer 1.22.
  return api == GST_AUDIO_META_API_TYPE || api == GST_PARENT_BUFFER_META_API_TYPE ||
         GST_META_FLAG_IS_SET(&meta, GST_META_FLAG_LOCKED) || !meta.info->transform_func ||
         gst_meta_api_type_has_tag(api, kMemory) ||
         gst_meta_api_type_has_tag(api, kMemoryReference);
}

gboolean MoveMeta(GstBuffer* input, GstMeta** meta, gpointer user_data) {
  if (StaysOnBuffer(**meta)) return TRUE;
  const GType api = (*meta)->info->api;
  if (api != GST_AUDIO_LEVEL_META_API_TYPE && api != GST_AUDIO_CLIPPING_META_API_TYPE) {
    BufferPtr& holder = *static_cast<BufferPtr*>(user_data);
    if (!holder) holder.reset(gst_buffer_new());
    GstMetaTransformCopy whole = {.region = FALSE, .offset = 0, .size = static_cast<gsize>(-1)};
    (*meta)->info->transform_func(holder.get(), *meta, input, _gst_meta_transform_copy, &whole);
  }
  *meta = nullptr;
  return TRUE;
}

}  // namespace

void Annotations::Detach(GstBuffer* input, const GstAudioInfo& info, std::uint64_t frame) {
  DetachClipping(input, info, frame);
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
  // Clipping counts from the ends of a buffer, so the output is split at both.
  for (const Clipping& clipping : clippings_) {
    const std::uint64_t edge = clipping.first > first ? clipping.first : clipping.end;
    frames = std::min<std::uint64_t>(frames, edge - first);
  }
  for (const Annotation& annotation : waiting_) {
    if (annotation.frame > first) return std::min<std::uint64_t>(frames, annotation.frame - first);
  }
  return frames;
}

void Annotations::Attach(GstBuffer* output, std::uint64_t first, std::size_t frames) {
  AttachClipping(output, first, frames);
  for (; !waiting_.empty() && waiting_.front().frame <= first; waiting_.pop_front()) {
    const Annotation& annotation = waiting_.front();
    GST_BUFFER_FLAG_SET(output, annotation.flags);
    if (annotation.metas) {
      gst_buffer_copy_into(output, annotation.metas.get(), GST_BUFFER_COPY_META, 0, -1);
    }
  }
}

void Annotations::DetachClipping(GstBuffer* input, const GstAudioInfo& info, std::uint64_t frame) {
  const GstAudioClippingMeta* meta = gst_buffer_get_audio_clipping_meta(input);
  if (!meta || StaysOnBuffer(meta->meta)) return;
  const std::uint64_t frames = MappedAudio(info, input, GST_MAP_READ).frames();
  const auto to_frames = [&](guint64 amount) {
    gint64 converted = 0;
    gst_audio_info_convert(&info, meta->format, amount, GST_FORMAT_DEFAULT, &converted);
    return std::min<std::uint64_t>(converted, frames);
  };
  const std::uint64_t end = frame + frames;
  if (frames > 0) {
    clippings_.push_back({frame + to_frames(meta->start), end - to_frames(meta->end), frame, end});
  }
}

void Annotations::AttachClipping(GstBuffer* output, std::uint64_t first, std::size_t frames) {
  if (clippings_.empty() || clippings_.front().first > first) return;
  const Clipping& clipping = clippings_.front();
  const std::uint64_t end = first + frames;
  const std::uint64_t first_kept = std::clamp(clipping.first_kept, first, end);
  const std::uint64_t end_of_kept = std::clamp(clipping.end_of_kept, first_kept, end);
  if (end_of_kept - first_kept < frames) {
    gst_buffer_add_audio_clipping_meta(output, GST_FORMAT_DEFAULT, first_kept - first,
                                       end - end_of_kept);
  }
  if (clipping.end <= end) clippings_.pop_front();
}

}  // namespace quell::gst
