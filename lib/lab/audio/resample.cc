#include "lab/audio/resample.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>

#include "lab/media/ffmpeg.h"

namespace quell::lab {

std::vector<float> Resample(Samples samples, int from_rate, int to_rate) {
  if (from_rate == to_rate) return {samples.begin(), samples.end()};
  // Kaiser's design formulas for 60 dB. The length counts samples at the lower rate.
  constexpr double kBeta = 0.1102 * (60 - 8.7);
  constexpr int kLength = 73;
  constexpr std::size_t kBlock = 1 << 14;
  const auto check = [](int status) { return Check(status, "libswresample", "cannot resample"); };

  AVChannelLayout mono = {};
  av_channel_layout_default(&mono, 1);
  SwrContext* made = nullptr;
  check(swr_alloc_set_opts2(&made, &mono, AV_SAMPLE_FMT_FLTP, to_rate, &mono, AV_SAMPLE_FMT_FLTP,
                            from_rate, 0, nullptr));
  const Handle<SwrContext> resampler(made);
  av_opt_set_int(made, "filter_size", kLength, 0);
  av_opt_set_double(made, "cutoff", 1, 0);
  av_opt_set_double(made, "kaiser_beta", kBeta, 0);
  check(swr_init(made));

  std::vector<float> output(av_rescale_rnd(std::ssize(samples), to_rate, from_rate, AV_ROUND_UP));
  const std::vector<float> silence(kBlock);  // pushes the end out
  for (std::size_t done = 0; done < output.size();) {
    const Samples block =
        samples.empty() ? silence : samples.first(std::min(kBlock, samples.size()));
    if (!samples.empty()) samples = samples.subspan(block.size());
    const auto* in = reinterpret_cast<const std::uint8_t*>(block.data());
    auto* out = reinterpret_cast<std::uint8_t*>(&output[done]);
    const auto room = static_cast<int>(std::min<std::size_t>(output.size() - done, INT_MAX / 8));
    done += check(swr_convert(made, &out, room, &in, static_cast<int>(block.size())));
  }
  return output;
}

}  // namespace quell::lab
