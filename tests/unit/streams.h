// Whole signals through the public API.
#pragma once

#include <random>
#include <vector>

#include "quell/suppressor.h"
#include "signals.h"

namespace quell::test {

// In place, at the suppressor's delay.
template <typename Sample>
std::vector<Sample> Feed(Suppressor& suppressor, std::vector<Sample> samples, int channels = 1) {
  suppressor.Process(AudioBlock::Interleaved(samples.data(), samples.size() / channels));
  return samples;
}

// Adds the held audio to what `Feed` gave, and takes the delay out.
template <typename Sample>
std::vector<Sample> Finish(Suppressor& suppressor, std::vector<Sample> fed, int channels = 1) {
  const auto held = static_cast<std::ptrdiff_t>(suppressor.delay() * channels);
  fed.resize(fed.size() + held);
  suppressor.Drain(AudioBlock::Interleaved(&*(fed.end() - held), suppressor.delay()));
  return {fed.begin() + held, fed.end()};
}

// Interleaved, at lag 0.
template <typename Sample>
std::vector<Sample> Clean(const std::vector<Sample>& samples, int rate,
                          const Settings& settings = {}, int channels = 1) {
  Suppressor suppressor(settings);
  suppressor.Configure({rate, channels});
  return Finish(suppressor, Feed(suppressor, samples, channels), channels);
}

inline Signal Stereo(const Signal& left, const Signal& right) {
  Signal both;
  for (std::size_t n = 0; n < left.size(); ++n) both.insert(both.end(), {left[n], right[n]});
  return both;
}

inline Signal Channel(const Signal& interleaved, int channel, int channels = 2) {
  Signal one;
  for (std::size_t n = channel; n < interleaved.size(); n += channels)
    one.push_back(interleaved[n]);
  return one;
}

// Ends of ranges and tiny values are as likely as the middle.
inline Settings RandomSettings(std::mt19937& random) {
  Settings settings;
  for (const SettingInfo& info : AllSettings()) {
    const double shares[] = {0, 1e-30, 1, std::uniform_real_distribution<double>()(random)};
    const double number =
        std::lerp(info.min, info.max, shares[std::min<std::size_t>(random() % 6, 3)]);
    settings.Set(info.id,
                 info.type == SettingType::kNumber
                     ? number
                     : static_cast<double>(random() % static_cast<unsigned>(info.max + 1)));
  }
  return settings;
}

}  // namespace quell::test
