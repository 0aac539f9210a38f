#pragma once

#include <stdexcept>
#include <string>

#include "quell/export.h"

namespace quell {

/// The numbers are those of the C API's `quell_status`.
enum class Status {
  kOk = 0,
  kUnknownSetting = -1,
  kBadValue = -2,
  kBadFormat = -3,
  kNotConfigured = -4,
  kPartialHop = -5,
  kBadPreset = -6,
  kOutOfMemory = -7,
};

/// Thrown by calls that set things up. Calls on the audio path return a `Status` instead.
/// `what()` names the cause and is fit to show to a user.
class QUELL_API Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}

  Status status() const noexcept { return status_; }

 private:
  Status status_;
};

}  // namespace quell
