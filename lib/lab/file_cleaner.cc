#include "lab/file_cleaner.h"

#include <algorithm>

#include "lab/media/inventory.h"
#include "lab/media/muxer.h"
#include "lab/media/pcm_copy.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

bool IsSameFile(const EnhancedFile& file) {
  std::error_code no_output_yet;
  return file.input != kStandardStream && file.output != kStandardStream &&
         std::filesystem::equivalent(file.input, file.output, no_output_yet);
}

// A name that ends like the input's keeps the input's container, whatever that really is.
const Container& ChooseContainer(const Demuxer& input, const EnhancedFile& file,
                                 const std::string& format) {
  const std::string extension = format.empty() ? Extension(file.output) : format;
  const Container* own = Container::Of(input);
  const bool keeps_own =
      extension.empty() || (format.empty() && extension == Extension(file.input));
  const Container* container = keeps_own && own != nullptr ? own : Container::Named(extension);
  if (container != nullptr) return *container;
  throw FileError(file.output,
                  "cannot write this kind of file; use .wav, .flac, .mp3, .m4a, .opus, .mp4 or "
                  ".mkv, in the name or with --format");
}

// Nothing where the audio has nothing to stay in step with.
std::optional<std::int64_t> Origin(const Demuxer& input, const Container& container) {
  if (input.has_lone_audio()) return {};
  return Container::Of(input) == &container ? 0
                                            : std::max<std::int64_t>(input.format().start_time, 0);
}

}  // namespace

FileCleaner::FileCleaner(EnhancedFile& file, const EnhanceRequest& request,
                         const Settings& settings)
    : file_(file),
      salvages_(request.salvage),
      replaces_input_(IsSameFile(file)),
      input_(file.input),
      demuxer_(input_, findings_),
      container_(ChooseContainer(demuxer_, file, request.format)),
      output_(file.output, file.input) {
  const CodecRequest codec = {request.codec.empty() ? nullptr : FindEncoder(request.codec),
                              request.bit_rate};
  const std::optional<std::int64_t> origin = Origin(demuxer_, container_);
  const bool same_container = Container::Of(demuxer_) == &container_;
  std::map<int, const Encoder*> encoders;
  for (const AVStream* track : Streams(demuxer_.format())) {
    const bool has_room =
        container_.Has(Container::kTracks) || (same_container && container_.Is("ogg"));
    if (track != &demuxer_.main_audio() && !(has_room && IsDecodable(track))) continue;
    const int index = track->index;
    const auto write = [this, index](AVPacket& packet) {
      packet.stream_index = index;
      sink_->Write(packet, tracks_[index]->encoder().codec().time_base);
    };
    const TrackCleaner::Target target = {container_, codec, output_.name(), write, origin};
    tracks_[index] = std::make_unique<TrackCleaner>(demuxer_, *track, settings, target, findings_);
    encoders[index] = &tracks_[index]->encoder();
  }
  if (!output_.keeps_owner()) findings_.losses.emplace_back("the file's owner cannot be kept");
  RefuseIfHarmful();

  const AVCodecID own_codec = demuxer_.main_audio().codecpar->codec_id;
  if (same_container && PcmCopy::IsPossible(demuxer_) &&
      main_track().encoder().codec().codec_id == own_codec) {
    sink_ = std::make_unique<PcmCopy>(demuxer_, output_);
  } else {
    sink_ = std::make_unique<Muxer>(demuxer_, encoders, origin.value_or(0), container_, output_,
                                    findings_);
  }
  RefuseIfHarmful();
}

void FileCleaner::Run(const std::function<void(double)>& advance) {
  const Handle<AVPacket> packet = Own(av_packet_alloc());
  while (demuxer_.Read(*packet)) {
    if (const auto track = tracks_.find(packet->stream_index); track != tracks_.end()) {
      track->second->Clean(*packet);
    } else {
      sink_->Write(*packet, demuxer_.stream(packet->stream_index).time_base);
    }
    advance(std::min(static_cast<double>(demuxer_.position()) / input_.size(), 1.0));
  }
  for (const auto& [index, track] : tracks_) track->Finish();
  sink_->Finish();
  RefuseIfHarmful();
  output_.Commit(replaces_input_);
  advance(1);

  const Decoder& decoder = main_track().decoder();
  file_.rate = decoder.format().rate;
  file_.channels = decoder.format().channels();
  file_.frames = decoder.frames();
}

std::vector<std::string> FileCleaner::Notes() const {
  std::vector<std::string> notes;
  if (!findings_.truncation.empty()) notes.push_back(findings_.Truncated());
  for (const auto* list : {&findings_.damage, &findings_.losses, &findings_.notes}) {
    notes.insert(notes.end(), list->begin(), list->end());
  }
  for (std::string& note : notes) note.insert(0, input_.name() + ": ");
  return notes;
}

void FileCleaner::RefuseIfHarmful() const {
  if (!findings_.truncation.empty() && (!salvages_ || replaces_input_)) {
    throw FileError(input_.name(),
                    findings_.Truncated() + "; --salvage cleans what there is into another file");
  }
  std::vector<std::string> harms = findings_.damage;
  harms.insert(harms.end(), findings_.losses.begin(), findings_.losses.end());
  if (replaces_input_ && !harms.empty()) {
    throw FileError(input_.name(), "--in-place would lose some of it, so give another output: " +
                                       Joined(harms, "; "));
  }
}

}  // namespace quell::lab
