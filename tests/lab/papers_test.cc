#include <gtest/gtest.h>

#include <fstream>

#include "lab/media/plain_wav.h"
#include "lab/papers/li.h"
#include "lab/papers/material.h"
#include "lab/suppress.h"
#include "lab/temporary_folder.h"
#include "quell/presets.h"
#include "unit/signals.h"

namespace quell::lab {
namespace {

TEST(ReproduceLi, TracksWithCohensOwnAlphaInImcra) {
  const TemporaryFolder folder;
  const auto write = [&](const char* name, const test::Signal& signal) {
    std::ofstream(folder.path() / name, std::ios::binary) << PlainWav(signal, kPaperRate);
    return folder.path() / name;
  };
  const auto speech = write("speech.wav", test::Speech(3, kPaperRate, -26));
  const auto noise = write("factory.wav", test::WhiteNoise(3, kPaperRate, -30));
  write("babble.wav", test::WhiteNoise(3, kPaperRate, -30));
  Remarks remarks;
  const LiExperiment::Cell cell = ReproduceLi(speech, folder.path(), {}, remarks, {}).cells[8];
  ASSERT_EQ(cell.noise, "factory");

  const Settings cohen = LoadPreset("imcra-2003");
  ASSERT_EQ(cohen.Get(Setting::kSnrSmoothing), 0.92);
  const Framing framing = Framing::Symmetric(kPaperRate, Window::kHamming, 512, 256);
  const Mixture mixture(MonoSound::Load(speech), MonoSound::Load(noise), 0, cell.snr_db);
  EXPECT_NEAR(cell.log_err[0], Tracking(mixture, framing, Tuning(cohen, framing)).log_err, 1e-4);
}

}  // namespace
}  // namespace quell::lab
