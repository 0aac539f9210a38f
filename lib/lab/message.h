#pragma once

#include <glib.h>

#include <cstdarg>
#include <stdexcept>
#include <string>

namespace quell::lab {

G_GNUC_PRINTF(1, 2) inline std::string Format(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const g_autofree gchar* text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return text;
}

// A fault of one file. Work on a folder reports it and goes on.
class FileError : public std::runtime_error {
 public:
  FileError(const std::string& path, const std::string& cause)
      : std::runtime_error(path + ": " + cause) {}
};

}  // namespace quell::lab
