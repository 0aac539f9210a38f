#include "lab/audio/folder.h"

#include <algorithm>
#include <map>
#include <set>

#include "lab/media/containers.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

namespace fs = std::filesystem;

// Equal for names that differ in extension, letter case or the way accents are encoded.
std::string PairingKey(const fs::path& file, const fs::path& folder) {
  std::string name = file.lexically_relative(folder).replace_extension();
  const g_autofree gchar* normal = g_utf8_normalize(name.c_str(), -1, G_NORMALIZE_DEFAULT);
  if (normal == nullptr) return name;
  const g_autofree gchar* folded = g_utf8_casefold(normal, -1);
  return folded;
}

void Collect(const fs::path& folder, std::vector<fs::path>& files, Remarks& remarks) {
  std::error_code status;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, status), {});
  if (status) remarks.errors.push_back(folder.string() + ": " + status.message());
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const fs::path& path = entry.path();
    if (path.filename().string().starts_with('.')) continue;
    if (entry.is_directory(status) && !entry.is_symlink(status)) {
      Collect(path, files, remarks);
    } else if (!entry.is_other(status) &&
               (Container::Named(Extension(path)) != nullptr || Demuxer::IsMedia(path))) {
      files.push_back(path);
    } else {
      remarks.notes.push_back(path.string() + ": skipped, since it is not an audio file");
    }
  }
}

}  // namespace

std::vector<fs::path> AudioFiles(const fs::path& path, Remarks& remarks) {
  std::error_code status;
  if (path == kStandardStream || !fs::is_directory(path, status)) {
    if (status) throw FileError(path, status.message());
    return {path};
  }
  std::vector<fs::path> files;
  Collect(path, files, remarks);
  if (files.empty()) throw FileError(path, "there is no audio file in this folder");
  return files;
}

std::vector<FilePair> PairFiles(const fs::path& references, const fs::path& others,
                                Remarks& remarks) {
  const std::vector<fs::path> reference_files = AudioFiles(references, remarks);
  const std::vector<fs::path> other_files = AudioFiles(others, remarks);
  if (fs::is_directory(references) != fs::is_directory(others)) {
    throw FileError(
        others, "cannot be paired with " + references.string() + ": give two files or two folders");
  }
  if (!fs::is_directory(references)) return {{references, others}};

  std::map<std::string, std::vector<fs::path>> by_key;
  for (const fs::path& file : reference_files) by_key[PairingKey(file, references)].push_back(file);
  std::set<fs::path> unpaired(reference_files.begin(), reference_files.end());
  std::vector<FilePair> pairs;
  for (const fs::path& file : other_files) {
    std::vector<fs::path> partners = by_key[PairingKey(file, others)];
    const fs::path namesake = references / file.lexically_relative(others);
    if (std::count(partners.begin(), partners.end(), namesake) > 0) partners = {namesake};
    if (partners.size() == 1) {
      pairs.push_back({partners.front(), file});
      unpaired.erase(partners.front());
    } else {
      remarks.errors.push_back(Format("%s: unpaired: %s file of this name is in %s", file.c_str(),
                                      partners.empty() ? "no" : "more than one",
                                      references.c_str()));
    }
  }
  for (const fs::path& file : unpaired) {
    remarks.errors.push_back(
        Format("%s: unpaired: no file in %s goes with it", file.c_str(), others.c_str()));
  }
  return pairs;
}

std::vector<bool> ForEachFile(std::size_t count, Remarks& remarks,
                              const std::function<void(std::size_t)>& job,
                              const Progress& progress) {
  std::vector<std::string> errors(count);
  const auto guarded = [&](std::size_t index) {
    try {
      job(index);
    } catch (const FileError& error) {
      errors[index] = error.what();
    }
  };
  ParallelFor(count, guarded, progress);
  std::vector<bool> succeeded;
  for (const std::string& error : errors) {
    succeeded.push_back(error.empty());
    // Jobs on the same file follow each other.
    if (error.empty() || (!remarks.errors.empty() && remarks.errors.back() == error)) continue;
    remarks.errors.push_back(error);
  }
  return succeeded;
}

}  // namespace quell::lab
