// Seeded synthetic signals, and measures in decibels. Levels are dBFS of the RMS.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace quell::test {

using Signal = std::vector<float>;

inline std::size_t Samples(double seconds, int rate) { return std::lround(seconds * rate); }
inline double Amplitude(double db) { return std::pow(10, db / 20); }

inline double LevelDb(std::span<const float> signal) {
  double sum = 1e-30;
  for (const double sample : signal) sum += sample * sample;
  return 10 * std::log10(sum / static_cast<double>(std::max<std::size_t>(signal.size(), 1)));
}

inline Signal Scaled(Signal signal, double db) {
  const auto factor = static_cast<float>(Amplitude(db));
  for (float& sample : signal) sample *= factor;
  return signal;
}

inline Signal Slice(const Signal& signal, int rate, double from_seconds, double to_seconds) {
  const std::span<const float> all = signal;
  const std::size_t from = Samples(from_seconds, rate);
  const auto part = all.subspan(from, std::min(Samples(to_seconds, rate), all.size()) - from);
  return {part.begin(), part.end()};
}

inline Signal Concat(Signal first, const Signal& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// As long as `first`.
inline Signal Add(Signal first, const Signal& second, float factor = 1) {
  for (std::size_t n = 0; n < std::min(first.size(), second.size()); ++n) {
    first[n] += factor * second[n];
  }
  return first;
}

// Signal-to-distortion ratio.
inline double SdrDb(const Signal& reference, const Signal& signal) {
  return LevelDb(reference) - LevelDb(Add(reference, signal, -1));
}

inline Signal Silence(double seconds, int rate) { return Signal(Samples(seconds, rate)); }

inline Signal WhiteNoise(double seconds, int rate, double level_db, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal(0, static_cast<float>(Amplitude(level_db)));
  Signal noise(Samples(seconds, rate));
  for (float& sample : noise) sample = normal(random);
  return noise;
}

inline Signal InNoise(const Signal& signal, double noise_db, unsigned seed = 1, int rate = 16000) {
  return Add(signal, WhiteNoise(static_cast<double>(signal.size()) / rate, rate, noise_db, seed));
}

// How far the level falls over a stretch.
inline double Fall(const Signal& input, const Signal& output, double from_seconds,
                   double to_seconds, int rate = 16000) {
  return LevelDb(Slice(input, rate, from_seconds, to_seconds)) -
         LevelDb(Slice(output, rate, from_seconds, to_seconds));
}

// How much of `clean` is missing from `output`. By projection, so that noise does not count.
inline double LossDb(const Signal& clean, const Signal& output) {
  const auto dot = [&](const Signal& other) {
    return std::inner_product(clean.begin(), clean.end(), other.begin(), 0.0);
  };
  return 20 * std::log10(dot(clean) / std::max(dot(output), 1e-30));
}

// Bursts of a few milliseconds, eight a second, at 16 kHz.
inline Signal KeyClicks(double seconds, double level_db) {
  Signal clicks = WhiteNoise(seconds, 16000, 0, 5);
  std::mt19937 random(1);
  double envelope = 0;
  for (std::size_t n = 0, next = 400; n < clicks.size(); ++n, envelope *= 0.985) {
    if (n == next) envelope = 1, next += 1200 + random() % 1600;
    clicks[n] *= static_cast<float>(envelope);
  }
  return Scaled(clicks, level_db - LevelDb(clicks));
}

// One voiced syllable: gliding harmonics below 3.8 kHz through three formants. The random draws
// do not depend on the rate, so it is the same sound at every rate.
inline Signal Syllable(int rate, std::mt19937& random) {
  constexpr double kVowels[][3] = {
      {730, 1090, 2440}, {300, 2200, 2950}, {530, 1840, 2480}, {570, 840, 2410}, {440, 1020, 2240}};
  std::uniform_real_distribution<double> unit;
  const double seconds = 0.16 + 0.12 * unit(random);
  const double pitch_hz = 150 + 70 * unit(random);
  const double glide = 0.3 * unit(random) - 0.2;
  const double* from = kVowels[random() % std::size(kVowels)];
  const double* to = kVowels[random() % std::size(kVowels)];

  Signal syllable(Samples(seconds, rate));
  std::vector<double> amplitudes(static_cast<std::size_t>(3800 / (1.1 * pitch_hz)));
  double phase = 0;
  for (std::size_t n = 0; n < syllable.size(); ++n) {
    const double progress = static_cast<double>(n) / static_cast<double>(syllable.size());
    const double hz = pitch_hz * (1 + glide * progress);
    for (std::size_t h = 0; n % (rate / 1000) == 0 && h < amplitudes.size(); ++h) {
      const double f = hz * static_cast<double>(h + 1);
      amplitudes[h] = 1.0 / static_cast<double>(h + 1);
      for (int i = 0; i < 3; ++i) {
        const double formant = std::lerp(from[i], to[i], progress / 2);
        amplitudes[h] /= std::hypot(1 - f * f / (formant * formant), 130 * f / (formant * formant));
      }
    }
    phase += 2 * std::numbers::pi * hz / rate;
    // sin((h + 1) x) = 2 cos(x) sin(h x) - sin((h - 1) x)
    const double twice_cosine = 2 * std::cos(phase);
    double lower = 0;
    double sine = std::sin(phase);
    double sum = 0;
    for (const double amplitude : amplitudes) {
      sum += amplitude * sine;
      const double higher = twice_cosine * sine - lower;
      lower = sine;
      sine = higher;
    }
    syllable[n] = static_cast<float>(sum * std::min({1.0, 8 * progress, 3 * (1 - progress)}));
  }
  return Scaled(syllable, -LevelDb(syllable) - 6 * unit(random));
}

// Something like speech from its first sample: words of two or three syllables between pauses.
inline Signal Speech(double seconds, int rate, double level_db, unsigned seed = 1) {
  std::mt19937 random(seed);
  Signal speech;
  while (speech.size() < Samples(seconds, rate)) {
    for (unsigned syllables = 2 + random() % 2; syllables > 0; --syllables) {
      speech = Concat(Concat(std::move(speech), Syllable(rate, random)), Silence(0.04, rate));
    }
    speech =
        Concat(std::move(speech), Silence(0.1 + 0.05 * static_cast<double>(random() % 5), rate));
  }
  speech.resize(Samples(seconds, rate));
  return Scaled(speech, level_db - LevelDb(speech));
}

}  // namespace quell::test
