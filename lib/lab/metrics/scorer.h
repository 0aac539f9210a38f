#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "lab/metrics/measures.h"

namespace quell::lab {

// A measure that the user's own program computes, such as PESQ. The program stays running. For
// each pair it reads a line with the paths of two 16-bit mono WAV files, clean first, with a tab
// between, and answers with a line that holds one number, or `nan` if the pair has no score.
class Scorer {
 public:
  // `command` is split into words by the shell's quoting rules, but no shell runs it.
  explicit Scorer(std::string command, int patience_seconds = 120);
  ~Scorer();

  // Each thread that calls at the same time gets a process of its own. A program that dies, says
  // something else, or stays silent for the patience plus the pair's duration throws.
  double Score(const SignalPair& pair);

 private:
  class Process;

  std::string command_;
  int patience_seconds_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Process>> idle_;
};

}  // namespace quell::lab
