#pragma once

#include <glib.h>

#include <filesystem>
#include <stdexcept>

namespace quell::lab {

// Removed with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    g_autoptr(GError) error = nullptr;
    const g_autofree gchar* made = g_dir_make_tmp("quell-XXXXXX", &error);
    if (made == nullptr) throw std::runtime_error(error->message);
    path_ = made;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace quell::lab
