#include "mapped_audio.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

namespace quell::gst {

MappedAudio::MappedAudio(const GstAudioInfo& info, GstBuffer* buffer, GstMapFlags access) {
  const bool planar = info.layout == GST_AUDIO_LAYOUT_NON_INTERLEAVED;
  frame_bytes_ = planar ? GST_AUDIO_INFO_WIDTH(&info) / 8 : info.bpf;
  if (planar && !gst_buffer_get_audio_meta(buffer)) {
    throw std::runtime_error("A buffer of non-interleaved audio has no GstAudioMeta");
  }
  if (!gst_audio_buffer_map(&audio_, &info, buffer, access)) {
    throw std::runtime_error("A buffer's memory cannot be mapped");
  }
  if (const gsize bytes = audio_.map_infos[0].size; !planar && bytes % frame_bytes_ != 0) {
    gst_audio_buffer_unmap(&audio_);
    throw std::runtime_error("A buffer of " + std::to_string(bytes) +
                             " bytes ends within a frame of " + std::to_string(frame_bytes_) +
                             " bytes; raw audio from a file or socket needs rawaudioparse");
  }
}

void MappedAudio::ShiftIn(const MappedAudio& later) const {
  const std::size_t added = std::min(frames(), later.frames());
  const std::size_t kept = frames() - added;
  for (int plane = 0; plane < audio_.n_planes; ++plane) {
    std::memmove(At(plane, 0), At(plane, added), kept * frame_bytes_);
    std::memcpy(At(plane, kept), later.At(plane, later.frames() - added), added * frame_bytes_);
  }
}

BufferPtr NewSilence(const GstAudioInfo& info, std::size_t frames) {
  BufferPtr buffer(gst_buffer_new_allocate(nullptr, frames * info.bpf, nullptr));
  GstMapInfo map;
  gst_buffer_map(buffer.get(), &map, GST_MAP_WRITE);
  gst_audio_format_info_fill_silence(info.finfo, map.data, map.size);
  gst_buffer_unmap(buffer.get(), &map);
  if (info.layout == GST_AUDIO_LAYOUT_NON_INTERLEAVED) {
    gst_buffer_add_audio_meta(buffer.get(), &info, frames, nullptr);
  }
  return buffer;
}

}  // namespace quell::gst
