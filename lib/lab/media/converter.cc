#include "lab/media/converter.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>
#include <utility>

namespace quell::lab {

AVChannelLayout PlainLayout(const AVChannelLayout& layout) {
  if (layout.order == AV_CHANNEL_ORDER_NATIVE && layout.nb_channels > 1) return layout;
  AVChannelLayout plain = {};
  plain.nb_channels = layout.nb_channels;
  if (layout.nb_channels <= 2) av_channel_layout_default(&plain, layout.nb_channels);
  return plain;
}

Converter::Converter(const AudioFormat& from, const AudioFormat& to, std::string file)
    : from_(from), to_(to), file_(std::move(file)) {
  constexpr char kFailure[] = "cannot convert the audio";
  SwrContext* resampler = nullptr;
  Check(swr_alloc_set_opts2(&resampler, &to_.layout, to.type, to.rate, &from_.layout, from.type,
                            from.rate, 0, nullptr),
        file_, kFailure);
  resampler_.reset(resampler);
  av_opt_set_double(resampler, "rematrix_maxval", 1, 0);  // a downmix must not clip
  Check(swr_init(resampler), file_, kFailure);
}

AVFrame& Converter::Convert(const std::uint8_t* const* planes, int frames) {
  const int most = std::max(swr_get_out_samples(resampler_.get(), frames), 1);
  if (most > capacity_ || av_frame_is_writable(output_.get()) == 0) {
    capacity_ = std::max(capacity_, most);
    output_ = NewFrame(to_, capacity_);
  }
  output_->nb_samples = Check(swr_convert(resampler_.get(), output_->extended_data, capacity_,
                                          const_cast<const std::uint8_t**>(planes), frames),
                              file_, "cannot convert the audio");
  return *output_;
}

Handle<AVFrame> NewFrame(const AudioFormat& format, int frames) {
  Handle<AVFrame> frame = Own(av_frame_alloc());
  frame->format = format.type;
  frame->ch_layout = format.layout;
  frame->sample_rate = format.rate;
  frame->nb_samples = frames;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

}  // namespace quell::lab
