#pragma once

#include <string>

#include "quell/settings.h"

namespace quell::cli {

// "0 to 60 dB", or the choices.
std::string AllowedValues(const SettingInfo& info);

// The page docs/settings.md.
std::string SettingsReference();

}  // namespace quell::cli
