#pragma once

#include <string>
#include <vector>

namespace quell::lab {

// What the user must be told about one file. With any but notes, an output may not replace it.
struct Findings {
  std::string Truncated() const { return "the file is truncated or cut short: " + truncation; }

  std::vector<std::string> notes;
  // What the input has and the output lacks, or has in a poorer form.
  std::vector<std::string> losses;
  // What could not be read.
  std::vector<std::string> damage;
  // How the file falls short of the length that it states; empty if it does not.
  std::string truncation;
};

}  // namespace quell::lab
