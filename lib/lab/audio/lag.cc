#include "lab/audio/lag.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numeric>

#include "lab/message.h"
#include "spectral/fft.h"

namespace quell::lab {
namespace {

// Speech at an SNR of -12 dB has this correlation with its original.
constexpr double kLeastCorrelation = 0.25;
// A filter's phase moves the peak a little, and gains less than this.
constexpr double kLeastGain = 1.01;
// Codecs pad by less than this. More suggests the wrong pair.
constexpr double kLengthSlackSeconds = 0.2;

using Spectrum = AlignedVector<std::complex<float>>;

Spectrum Transform(const Fft& fft, const Spectrum& input) {
  Spectrum output(input.size());
  fft.Forward(reinterpret_cast<const float*>(input.data()),
              reinterpret_cast<float*>(output.data()));
  return output;
}

double Energy(Samples samples) {
  return std::transform_reduce(samples.begin(), samples.end(), samples.begin(), 0.0);
}

long LoudestStart(Samples samples, long length) {
  std::pair<double, long> loudest = {0, 0};
  for (long start = 0; start + length <= std::ssize(samples); start += length / 2 + 1) {
    loudest = std::max(loudest, {Energy(samples.subspan(start, length)), start});
  }
  return loudest.second;
}

void Cut(Recording& recording, std::size_t start, std::size_t frames) {
  for (std::vector<float>& channel : recording.channels) {
    channel.erase(channel.begin(), channel.begin() + start);
    channel.resize(frames);
  }
}

std::size_t LoudestChannel(const Recording& recording) {
  const auto& channels = recording.channels;
  return std::ranges::max_element(channels, {}, Energy) - channels.begin();
}

}  // namespace

long FindLag(Samples reference, Samples other, int rate) {
  const long reach = std::lround(kLongestLagSeconds * rate);
  const auto size = static_cast<long>(std::bit_ceil<unsigned long>(4 * reach));
  const long length = std::min({size - 2 * reach, std::ssize(reference), std::ssize(other)});
  const long start =
      LoudestStart(reference.first(std::min(reference.size(), other.size())), length);
  const Samples excerpt = reference.subspan(start, length);
  // The part of `other` that lies beside the excerpt at a lag.
  const auto beside = [&](long lag, long count) {
    const long first = std::clamp<long>(start + lag, 0, std::ssize(other));
    return other.subspan(first,
                         std::clamp<long>(start + lag + count, 0, std::ssize(other)) - first);
  };

  // One transform takes both: the excerpt as the real part, and its surroundings as the imaginary.
  Spectrum both(size);
  std::ranges::copy(excerpt, both.begin());
  long position = std::max(reach - start, 0L);
  for (const float sample : beside(-reach, length + 2 * reach)) both[position++].imag(sample);
  const Fft fft(static_cast<int>(size));
  const Spectrum spectrum = Transform(fft, both);
  for (long k = 0; k < size; ++k) {
    const std::complex<float> mirror = std::conj(spectrum[(size - k) % size]);
    both[k] = (spectrum[k] + mirror) * std::conj(spectrum[k] - mirror) / (4.0F * size);
  }
  const Spectrum correlation = Transform(fft, both);

  const auto strength = [&](long lag) { return std::abs(correlation[reach + lag].imag()); };
  long best = 0;
  for (long lag = -reach; lag <= reach; ++lag) best = strength(lag) > strength(best) ? lag : best;
  const double most = std::sqrt(Energy(excerpt) * Energy(beside(best, length)));
  const bool is_clear = most > 0 && strength(best) > kLeastCorrelation * most &&
                        strength(best) > kLeastGain * strength(0);
  return is_clear ? best : 0;
}

AlignedPair::AlignedPair(const std::filesystem::path& reference_file,
                         const std::filesystem::path& other_file)
    : reference(Recording::Load(reference_file)),
      other(Recording::Load(other_file, reference.rate)) {
  if (reference.rate != other.rate && reference.is_opus) {
    reference = Recording::Load(reference_file, other.rate);
  }
  if (reference.rate != other.rate) {
    throw FileError(other_file, Format("unequal rates: it has %d Hz, and %s has %d Hz", other.rate,
                                       reference_file.c_str(), reference.rate));
  }
  if (reference.channels.size() != other.channels.size() && reference.channels.size() != 1) {
    throw FileError(other_file,
                    Format("unequal channels: it has %zu, and %s has %zu", other.channels.size(),
                           reference_file.c_str(), reference.channels.size()));
  }

  const std::size_t channel = LoudestChannel(reference.channels.size() > 1 ? reference : other);
  const long lag = FindLag(reference.channels[channel % reference.channels.size()],
                           other.channels[channel], other.rate);
  lag_ms = 1000.0 * lag / other.rate;
  if (lag != 0) {
    notes.push_back(Format("it is %.2f ms %s (%ld samples), and was aligned first",
                           std::abs(lag_ms), lag > 0 ? "late" : "early", std::abs(lag)));
  }
  const std::size_t reference_start = std::max(-lag, 0L);
  const std::size_t other_start = std::max(lag, 0L);
  const auto [frames, longer] =
      std::minmax({reference.frames() - reference_start, other.frames() - other_start});
  if (longer - frames > kLengthSlackSeconds * other.rate + std::abs(lag)) {
    notes.push_back(Format("%s differs in length, so only the first %.2f s count",
                           reference_file.c_str(), static_cast<double>(frames) / other.rate));
  }
  Cut(reference, reference_start, frames);
  Cut(other, other_start, frames);
}

}  // namespace quell::lab
