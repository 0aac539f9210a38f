#pragma once

#include <map>

#include "lab/enhance.h"
#include "lab/media/sink.h"
#include "lab/track_cleaner.h"

namespace quell::lab {

// Writes one file again with every audio track cleaned. Failures throw `FileError`, and then there
// is no output.
class FileCleaner {
 public:
  FileCleaner(EnhancedFile& file, const EnhanceRequest& request, const Settings& settings);

  // `advance` is told the share of the input that is done.
  void Run(const std::function<void(double)>& advance);

  TrackCleaner& main_track() { return *tracks_.at(demuxer_.main_audio().index); }
  // All that the user must be told.
  std::vector<std::string> Notes() const;

 private:
  void RefuseIfHarmful() const;

  EnhancedFile& file_;
  bool salvages_;
  bool replaces_input_;
  Findings findings_;
  InputFile input_;
  Demuxer demuxer_;
  const Container& container_;
  PendingFile output_;
  std::map<int, std::unique_ptr<TrackCleaner>> tracks_;  // by stream index
  std::unique_ptr<Sink> sink_;
};

}  // namespace quell::lab
