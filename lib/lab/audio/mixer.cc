#include "lab/audio/mixer.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "lab/audio/recording.h"
#include "lab/audio/resample.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

double Energy(Samples samples) {
  double sum = 0;
  for (const double sample : samples) sum += sample * sample;
  return sum;
}

// The middle of the quietest 50 ms between two positions.
std::size_t QuietestMoment(const MonoSound& sound, std::size_t from, std::size_t to) {
  const std::size_t length = sound.rate / 20;
  std::pair<double, std::size_t> quietest = {INFINITY, (from + to) / 2};
  for (std::size_t start = from; start + length <= to; start += length / 2) {
    quietest = std::min(quietest, {Energy({&sound.samples[start], length}), start + length / 2});
  }
  return quietest.second;
}

}  // namespace

bool IsSilent(Samples samples) {
  constexpr float kDither = 2.5F / 32768;
  return std::ranges::all_of(samples, [&](float x) { return std::abs(x - samples[0]) < kDither; });
}

MonoSound MonoSound::Load(const std::filesystem::path& path) {
  const Recording recording = Recording::Load(path);
  MonoSound sound{path, recording.rate, recording.Downmix()};
  if (IsSilent(sound.samples)) throw FileError(path, "the recording is silent");
  return sound;
}

Mixture::Mixture(MonoSound speech, const MonoSound& source, std::size_t offset, double at_snr_db)
    : clean(std::move(speech)),
      noise(clean.samples.size()),
      noisy(noise.size()),
      noise_name(source.name),
      snr_db(at_snr_db) {
  for (float& sample : noise) {
    if (offset >= source.samples.size()) offset = 0;
    sample = source.samples[offset++];
  }
  if (IsSilent(noise)) {
    throw FileError(source.name, "the noise is silent where it is to be added to " + clean.name);
  }
  noise_gain = std::sqrt(Energy(clean.samples) / Energy(noise) / std::pow(10, snr_db / 10));
  for (std::size_t i = 0; i < noise.size(); ++i) {
    noise[i] *= static_cast<float>(noise_gain);
    noisy[i] = clean.samples[i] + noise[i];
  }
}

Mixture::Mixture(MonoSound speech, Samples recorded)
    : clean(std::move(speech)), noise(recorded.size()), noisy(recorded.begin(), recorded.end()) {
  std::ranges::transform(noisy, clean.samples, noise.begin(), std::minus());
}

Mixer::Mixer(const std::filesystem::path& noise, std::vector<double> snrs_db, Remarks& remarks)
    : snrs_db_(std::move(snrs_db)) {
  for (const auto& file : AudioFiles(noise, remarks)) noises_.push_back(MonoSound::Load(file));
}

Mixture Mixer::Mix(MonoSound speech, std::size_t turn) {
  const MonoSound& noise = Noise(turn % noises_.size(), speech.rate);
  // The SNRs shift by one after each common period of the two lists, so that all pairs come up.
  const std::size_t cycles = turn / std::lcm(noises_.size(), snrs_db_.size());
  const double snr_db = snrs_db_[(turn + cycles) % snrs_db_.size()];
  // Multiples of the golden ratio spread any number of stretches evenly.
  const std::size_t uses = turn / noises_.size();
  const std::size_t size = noise.samples.size();
  const std::size_t room = size > speech.samples.size() ? size - speech.samples.size() : size;
  const auto offset = static_cast<std::size_t>(std::fmod(uses * std::numbers::phi, 1) * room);
  return {std::move(speech), noise, offset, snr_db};
}

std::size_t Mixer::TurnsPerSentence(std::size_t sentences) const {
  if (sentences >= std::max(noises_.size(), snrs_db_.size())) return 1;
  return (noises_.size() + sentences - 1) / sentences * snrs_db_.size();
}

const MonoSound& Mixer::Noise(std::size_t index, int rate) {
  const MonoSound& original = noises_[index];
  if (original.rate == rate) return original;
  const std::scoped_lock lock(mutex_);
  MonoSound& sound = resampled_[{index, rate}];
  if (sound.samples.empty()) {
    sound = {original.name, rate, Resample(original.samples, original.rate, rate)};
  }
  return sound;
}

std::vector<MonoSound> CutAtPauses(const MonoSound& speech, std::size_t parts) {
  const std::size_t size = speech.samples.size();
  const std::size_t leeway = size / parts / 4;
  std::vector<MonoSound> pieces;
  std::size_t start = 0;
  for (std::size_t part = 1; part <= parts; ++part) {
    const std::size_t even = size * part / parts;
    const std::size_t end =
        part == parts ? size : QuietestMoment(speech, even - leeway, even + leeway);
    const Samples piece = Samples(speech.samples).subspan(start, end - start);
    if (!IsSilent(piece)) {
      pieces.push_back({speech.name, speech.rate, {piece.begin(), piece.end()}, start});
    }
    start = end;
  }
  return pieces;
}

}  // namespace quell::lab
