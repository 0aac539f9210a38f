// Generated sounds that must not be taken for noise. Each starts at once, and has an RMS of 1.
#pragma once

#include <complex>
#include <functional>
#include <initializer_list>
#include <utility>

#include "signals.h"

namespace quell::test {

inline constexpr double kTurn = 2 * std::numbers::pi;

inline Signal Normalized(const Signal& signal) { return Scaled(signal, -LevelDb(signal)); }

// Harmonics of `pitch_hz(time)` through the formants of an open vowel, at `level(time)`. `breath`
// is the share of noise in the source.
inline Signal Vowel(double seconds, int rate, const std::function<double(double)>& pitch_hz,
                    const std::function<double(double)>& level, double breath, unsigned seed) {
  Signal voice = WhiteNoise(seconds, rate, 0, seed);
  double phase = 0;
  for (std::size_t n = 0; n < voice.size(); ++n) {
    const double time = static_cast<double>(n) / rate;
    const double hz = pitch_hz(time);
    phase += kTurn * hz / rate;
    // The sum of cos(h phase) up to 7 kHz.
    const double harmonics = std::floor(std::min(7000.0, 0.45 * rate) / hz);
    const double pulses =
        std::sin((harmonics + 0.5) * phase) / (2 * std::sin(phase / 2) + 1e-12) - 0.5;
    const double fade = std::min({1.0, time / 0.03, (seconds - time) / 0.05});
    voice[n] = static_cast<float>(fade * level(time) *
                                  (pulses / std::sqrt(harmonics) + breath * voice[n]));
  }
  const double tract = 0.95 + 0.05 * (seed % 5);
  for (const double formant_hz : {800, 1300, 2800}) {
    const std::complex pole =
        std::polar(std::exp(-kTurn * 80 / rate), kTurn * tract * formant_hz / rate);
    double last = 0;
    double before = 0;
    for (float& sample : voice) {
      sample = static_cast<float>(sample + 2 * pole.real() * last - std::norm(pole) * before);
      before = std::exchange(last, sample);
    }
  }
  return Normalized(voice);
}

inline Signal SungNote(int rate, double hz, unsigned seed) {
  const auto vibrato = [hz](double time) { return hz * (1 + 0.02 * std::sin(kTurn * 5.5 * time)); };
  return Vowel(
      3, rate, vibrato, [](double) { return 1.0; }, 0.02, seed);
}

inline Signal Scream(int rate, double hz, unsigned seed) {
  const auto arch = [hz](double time) {
    return hz * (0.85 + 0.15 * std::sin(kTurn * time / 3) + 0.015 * std::sin(kTurn * 37 * time));
  };
  const auto rough = [](double time) { return 1 + 0.5 * std::sin(kTurn * 70 * time); };
  return Vowel(1.5, rate, arch, rough, 0.2, seed);
}

inline Signal Laugh(int rate, double hz, unsigned seed) {
  const auto burst = [](double time) { return std::pow(std::sin(kTurn * 2.5 * time), 4); };
  const auto falling = [=](double time) { return hz * (1 - 0.2 * time + 0.2 * burst(time)); };
  return Vowel(1.4, rate, falling, burst, 0.3, seed);
}

inline Signal Tones(double seconds, int rate, std::initializer_list<double> frequencies_hz) {
  Signal tones = Silence(seconds, rate);
  for (const double hz : frequencies_hz) {
    for (std::size_t n = 0; n < tones.size(); ++n) {
      tones[n] += static_cast<float>(std::sin(kTurn * hz * static_cast<double>(n) / rate));
    }
  }
  return Normalized(tones);
}

// Plucked notes of a pentatonic scale, four a second, each ringing on under the next ones.
inline Signal Tune(double seconds, int rate, unsigned seed) {
  constexpr int kSemitones[] = {-12, -5, 0, 2, 4, 7, 9, 12, 14, 16};
  std::mt19937 random(seed);
  Signal tune = Silence(seconds, rate);
  for (std::size_t start = 0; start < tune.size(); start += rate / 4) {
    const double hz = 220 * std::exp2(kSemitones[random() % std::size(kSemitones)] / 12.0);
    for (int h = 1; h <= 6; ++h) {
      const std::complex turn = std::polar(std::exp(-(4.0 + h) / rate), kTurn * h * hz / rate);
      std::complex<double> partial = 1.0 / h;
      for (std::size_t n = start; n < std::min(start + rate, tune.size()); ++n) {
        tune[n] += static_cast<float>((partial *= turn).imag());
      }
    }
  }
  return Normalized(tune);
}

// A windowed sinc with edges 50 Hz wide, at lag 0.
inline Signal BandPassed(const Signal& signal, int rate, double low_hz, double high_hz) {
  const int half = rate / 25;
  Signal out(signal.size());
  for (int i = -half; i <= half; ++i) {
    const double x = kTurn * (i + 1e-9) / rate;
    const auto tap =
        static_cast<float>((std::sin(high_hz * x) - std::sin(low_hz * x)) * 2 / (x * rate) *
                           (0.5 + 0.5 * std::cos(kTurn * i / (2 * half))));
    const std::size_t overlap = signal.size() - std::abs(i);
    const float* from = &signal[std::max(-i, 0)];
    float* to = &out[std::max(i, 0)];
    for (std::size_t n = 0; n < overlap; ++n) to[n] += tap * from[n];
  }
  return out;
}

}  // namespace quell::test
