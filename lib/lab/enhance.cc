#include "lab/enhance.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <utility>

#include "lab/file_cleaner.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kStepsPerFile = 1000;

// Without links, dots or a last slash. A path that cannot be resolved fails when it is opened.
fs::path Resolved(const fs::path& path) {
  std::error_code ignored;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), ignored);
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

bool IsBelow(const fs::path& path, const fs::path& folder) {
  return Resolved(path).string().starts_with((Resolved(folder) / "").string());
}

bool IsFolder(const fs::path& path) {
  std::error_code reported_on_opening;
  return path != kStandardStream && fs::is_directory(path, reported_on_opening);
}

void CheckRequest(const EnhanceRequest& request) {
  const auto refuse = [](const std::string& cause) { throw std::invalid_argument(cause); };
  const fs::path& output = request.output;
  if (!request.codec.empty()) FindEncoder(request.codec);
  if (!request.format.empty() && Container::Named(request.format) == nullptr) {
    refuse("--format takes an extension such as wav, flac, mp3 or m4a, not " + request.format);
  }
  const bool has_several = request.inputs.size() > 1;
  const bool names_file = fs::exists(output) || Container::Named(Extension(output)) != nullptr;
  if (!IsFolder(output) &&
      ((has_several && names_file) ||
       (output == kStandardStream && (has_several || IsFolder(request.inputs[0]))))) {
    refuse("several inputs go to a folder, and " + output.string() + " is not one");
  }
  if (std::ranges::count(request.inputs, kStandardStream) > 0 &&
      (has_several || IsFolder(output))) {
    refuse("standard input has no name, so it cannot go to a folder");
  }
  // Whoever writes `--in-place a.wav b.wav` hardly wants b.wav to be replaced by a.wav.
  if (request.in_place && output != kStandardStream && fs::is_regular_file(output) &&
      Resolved(output) != Resolved(request.inputs[0])) {
    refuse("with --in-place, OUT is IN or its folder; " + output.string() + " is another file");
  }
}

std::vector<EnhancedFile> Plan(const EnhanceRequest& request, Remarks& remarks) {
  const bool to_folder =
      request.inputs.size() > 1 || IsFolder(request.output) || !request.output.has_filename();
  std::vector<EnhancedFile> files;
  const auto add = [&](const fs::path& input, fs::path name) {
    if (!request.format.empty() && Extension(name) != request.format)
      name.replace_extension(request.format);
    files.push_back({input, request.output / name});
  };
  for (const fs::path& input : request.inputs) {
    if (IsFolder(input)) {
      // What an earlier run wrote is not input.
      const bool holds_output = IsBelow(request.output, input);
      for (const fs::path& file : AudioFiles(input, remarks)) {
        if (!holds_output || !IsBelow(file, request.output))
          add(file, file.lexically_relative(input));
      }
    } else if (to_folder) {
      add(input, input.filename());
    } else {
      files.push_back({input, request.output});
    }
  }
  return files;
}

void CheckCollisions(const std::vector<EnhancedFile>& files, bool in_place) {
  std::set<fs::path> inputs;
  for (const EnhancedFile& file : files) {
    if (file.input != kStandardStream) inputs.insert(Resolved(file.input));
  }
  std::map<fs::path, fs::path> sources;
  for (const EnhancedFile& file : files) {
    if (file.output == kStandardStream) continue;
    const fs::path place = Resolved(file.output);
    if (inputs.contains(place) && !(in_place && place == Resolved(file.input))) {
      throw FileError(file.output,
                      "this is an input too; choose another output, or add --in-place");
    }
    if (const auto [first, is_new] = sources.emplace(place, file.input); !is_new) {
      throw FileError(file.output, Format("both %s and %s would go here", first->second.c_str(),
                                          file.input.c_str()));
    }
  }
}

}  // namespace

std::vector<EnhancedFile> Enhance(const EnhanceRequest& request, const Settings& settings,
                                  Remarks& remarks, const Progress& progress) {
  CheckRequest(request);
  std::vector<EnhancedFile> files = Plan(request, remarks);
  CheckCollisions(files, request.in_place);
  std::optional<Figure> figure;
  if (!request.plot.empty()) figure.emplace(request.plot);

  std::vector<Panel> panels;
  std::vector<std::vector<std::string>> notes(files.size());
  std::atomic<std::size_t> steps = 0;
  const std::vector<bool> written = ForEachFile(files.size(), remarks, [&](std::size_t index) {
    EnhancedFile& file = files[index];
    std::error_code reported_by_writer;
    if (file.output != request.output) {
      fs::create_directories(file.output.parent_path(), reported_by_writer);
    }
    FileCleaner cleaner(file, request, settings);
    if (figure && index == 0) cleaner.main_track().Plot();
    std::size_t done = 0;
    cleaner.Run([&](double share) {
      const auto reached = static_cast<std::size_t>(share * kStepsPerFile);
      if (reached <= done) return;
      progress(steps += reached - std::exchange(done, reached), files.size() * kStepsPerFile);
    });
    notes[index] = cleaner.Notes();
    if (index == 0) panels = cleaner.main_track().Panels(file.input.filename());
  });
  for (const auto& list : notes)
    remarks.notes.insert(remarks.notes.end(), list.begin(), list.end());
  if (figure && !panels.empty()) figure->Write(panels);
  return KeepWhere(written, std::move(files));
}

}  // namespace quell::lab
