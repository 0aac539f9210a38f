// Other suppressors, and the transforms that every spectral one must pay for.
#include <speex/speex_preprocess.h>
#include <webrtc/modules/audio_processing/include/audio_processing.h>

#include <memory>

#include "simd/rows.h"
#include "spectral/fft.h"
#include "spectral/framing.h"
#include "workload.h"

namespace quell::bench {
namespace {

Work Webrtc(int rate) {
  std::shared_ptr<webrtc::AudioProcessing> processing(webrtc::AudioProcessing::Create());
  processing->noise_suppression()->set_level(webrtc::NoiseSuppression::kModerate);
  processing->noise_suppression()->Enable(true);
  return [=, input = Input(rate), output = test::Signal(rate / 100)]() mutable {
    const webrtc::StreamConfig config(rate, 1);
    for (std::size_t n = 0; n < input.size(); n += output.size()) {
      const float* in = &input[n];
      float* out = output.data();
      processing->ProcessStream(&in, config, config, &out);
    }
    return 2;
  };
}

Work Speex(int rate) {
  const std::shared_ptr<SpeexPreprocessState> state(speex_preprocess_state_init(rate / 100, rate),
                                                    speex_preprocess_state_destroy);
  const test::Signal loud = test::Scaled(Input(rate), 90.3);
  return [=, input = std::vector<spx_int16_t>(loud.begin(), loud.end()),
          block = std::vector<spx_int16_t>(rate / 100)]() mutable {
    for (std::size_t n = 0; n < input.size(); n += block.size()) {
      std::copy_n(&input[n], block.size(), block.begin());
      speex_preprocess_run(state.get(), block.data());
    }
    return 2;
  };
}

// One forward and one inverse complex transform per hop, at the default framing.
Work FftPair(int rate) {
  const Framing framing = Framing::ForLatency(rate, 20);
  return [=, fft = std::make_shared<Fft>(framing.fft_size() / 2),
          rows = Rows(3, framing.fft_size())]() mutable {
    for (int hop = 0; hop < 100; ++hop) {
      fft->Forward(rows[0], rows[1]);
      fft->Inverse(rows[1], rows[2]);
    }
    return 100 * framing.hop_seconds();
  };
}

}  // namespace

void AddPeers(std::vector<Workload>& workloads) {
  for (const int rate : kRates) {
    workloads.push_back({kFftFloor, rate, [=] { return FftPair(rate); }});
    workloads.push_back({kBaseline, rate, [=] { return Webrtc(rate); }});
    workloads.push_back({"speexdsp", rate, [=] { return Speex(rate); }});
  }
}

}  // namespace quell::bench
