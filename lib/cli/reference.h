#pragma once

#include <string>

namespace quell::cli {

// The page docs/settings.md.
std::string SettingsReference();

}  // namespace quell::cli
