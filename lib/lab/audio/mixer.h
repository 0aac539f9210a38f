#pragma once

#include <cmath>
#include <map>
#include <mutex>

#include "lab/audio/folder.h"
#include "lab/kernels.h"

namespace quell::lab {

// Whether there is nothing but a constant and 16-bit dither.
bool IsSilent(Samples samples);

struct MonoSound {
  // The mean of a file's channels. Silence throws `FileError`.
  static MonoSound Load(const std::filesystem::path& path);

  double seconds() const { return static_cast<double>(samples.size()) / rate; }

  std::string name;
  int rate;
  std::vector<float> samples;
  std::size_t start = 0;  // of a piece, in the recording that it was cut from
};

struct Mixture {
  // Adds `source` from `offset` on, looped if need be, at an SNR over the whole length.
  Mixture(MonoSound speech, const MonoSound& source, std::size_t offset, double at_snr_db);
  // From a noisy recording of the speech, of the same length.
  Mixture(MonoSound speech, Samples recorded);

  MonoSound clean;
  std::vector<float> noise;
  std::vector<float> noisy;
  double noise_gain = 1;  // by which `source` was scaled
  std::string noise_name;
  double snr_db = NAN;
};

// Assigns noises, offsets into them and SNRs to sentences round-robin, the same way on every run.
class Mixer {
 public:
  Mixer(const std::filesystem::path& noise, std::vector<double> snrs_db, Remarks& remarks);

  // The noise is resampled to the rate of the speech. Threads may call this at the same time.
  Mixture Mix(MonoSound speech, std::size_t turn);
  // The turns that each of `sentences` must take so that no noise or SNR is left out: one, or for
  // too few sentences enough that every pair of the two comes up.
  std::size_t TurnsPerSentence(std::size_t sentences) const;

 private:
  const MonoSound& Noise(std::size_t index, int rate);

  std::vector<MonoSound> noises_;
  std::vector<double> snrs_db_;
  std::mutex mutex_;
  std::map<std::pair<std::size_t, int>, MonoSound> resampled_;
};

// Cuts a recording into equal parts, give or take, at its quietest moments. Silent parts are
// dropped.
std::vector<MonoSound> CutAtPauses(const MonoSound& speech, std::size_t parts);

}  // namespace quell::lab
