#pragma once

#include <string>

#include "quell/settings.h"

namespace quell {

// For messages and help: "0 to 60 dB", "true or false" or "speech, noise".
std::string AllowedValues(const SettingInfo& info);

// Whether the table has that setting, and the setting takes that value.
Status CheckValue(Setting setting, SettingValue value) noexcept;
// The same, but a failure throws `Error` with the cause.
void RequireAllowed(Setting setting, SettingValue value);

}  // namespace quell
