// `quell enhance` on a short and a long 16-bit WAV file, start-up and file access included.
#include <glib.h>

#include <filesystem>
#include <fstream>
#include <memory>

#include "../../lib/lab/media/plain_wav.h"
#include "../../lib/lab/temporary_folder.h"
#include "workload.h"

namespace quell::bench {
namespace {

Work Enhance(int rate, int seconds) {
  const auto folder = std::make_shared<lab::TemporaryFolder>();
  const std::string in = folder->path() / "in.wav";
  const std::string out = folder->path() / "out.wav";
  const test::Signal input = Input(rate);
  test::Signal looped;
  for (int done = 0; done < seconds; done += 2)
    looped.insert(looped.end(), input.begin(), input.end());
  std::ofstream(in, std::ios::binary) << lab::PlainWav(looped, rate);

  return [folder, in, out, seconds] {
    std::filesystem::remove(out);
    const char* argv[] = {QUELL_COMMAND, "enhance", in.c_str(), out.c_str(), nullptr};
    int status = -1;
    g_spawn_sync(nullptr, const_cast<char**>(argv), nullptr, G_SPAWN_STDOUT_TO_DEV_NULL, nullptr,
                 nullptr, nullptr, nullptr, &status, nullptr);
    if (status != 0) g_error("quell enhance failed");
    return seconds;
  };
}

}  // namespace

void AddCommand(std::vector<Workload>& workloads) {
  for (const int rate : kMainRates) {
    workloads.push_back({"command, 10 s file", rate, [=] { return Enhance(rate, 10); }});
    workloads.push_back({"command, 10 min file", rate, [=] { return Enhance(rate, 600); }});
  }
}

}  // namespace quell::bench
