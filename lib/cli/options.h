#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "quell/settings.h"

namespace quell::cli {

inline constexpr int kUsageError = 2;

enum class Command { kEnhance, kEval, kTune, kReproduceLi, kReproduceJeon, kPresets, kSettings };

// The command line, checked for its form only.
struct Options {
  Command command = Command::kEnhance;
  bool json = false;
  std::string plot;
  std::string scorer;

  std::string preset;
  std::string preset_file;
  std::map<Setting, std::string> settings;

  std::vector<std::string> paths;  // the inputs, then the output
  bool in_place = false;
  bool salvage = false;
  std::string format;
  std::string codec;
  std::int64_t bit_rate = 0;

  std::string clean;
  std::string noisy;
  std::string enhanced;
  std::string noise;
  std::vector<double> snrs_db;
  std::vector<std::string> metrics;
  bool per_file = false;
  bool no_baseline = false;

  std::string name;
  std::string output;
  std::string search;
  std::string objective;
  std::vector<std::string> parameters;
  std::optional<std::size_t> max_evaluations;
  double seconds = 120;
};

// After help or a usage error, it ends the process.
Options ParseArguments(int argc, char** argv);

}  // namespace quell::cli
