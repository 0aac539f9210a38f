#pragma once

#include <string>

#include "quell/settings.h"

namespace quell {

// For messages and help: "0 to 60 dB", "true or false" or "speech, noise".
std::string AllowedValues(const SettingInfo& info);

}  // namespace quell
