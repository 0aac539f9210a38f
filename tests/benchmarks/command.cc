// `quell enhance` on a short and a long 16-bit WAV file, start-up and file access included.
#include <glib.h>
#include <sndfile.hh>

#include <filesystem>
#include <memory>

#include "workload.h"

namespace quell::bench {
namespace {

Work Enhance(int rate, int seconds) {
  const std::shared_ptr<char> folder(g_dir_make_tmp("quell-bench-XXXXXX", nullptr), [](char* path) {
    std::filesystem::remove_all(path);
    g_free(path);
  });
  const std::string in = std::string(folder.get()) + "/in.wav";
  const std::string out = std::string(folder.get()) + "/out.wav";
  SndfileHandle file(in, SFM_WRITE, SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, rate);
  const test::Signal input = Input(rate);
  for (int done = 0; done < seconds; done += 2) file.write(input.data(), std::ssize(input));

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
