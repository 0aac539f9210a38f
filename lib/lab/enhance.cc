#include "lab/enhance.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <set>
#include <utility>

#include "lab/audio/writer.h"
#include "lab/message.h"
#include "lab/plot/panels.h"
#include "quell/suppressor.h"

namespace quell::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBlockSamples = 1 << 15;
constexpr std::size_t kStepsPerFile = 1000;

// libsndfile holds 8- and 24-bit samples in the top of 32 bits, and drops the rest on writing. This
// runs `step` on them so that they are rounded, and exactly as the element rounds them.
template <typename Step>
void AtDepth(int subtype, std::span<std::int32_t> samples, const Step& step) {
  if (subtype == SF_FORMAT_PCM_24) {
    std::vector<Int24> packed(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      for (int b = 0; b < 3; ++b) packed[i].bytes[b] = samples[i] >> (8 + 8 * b) & 255;
    }
    step(packed.data());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto [low, middle, high] = packed[i].bytes;
      samples[i] = low << 8 | middle << 16 | high << 24;
    }
    return;
  }
  step(samples.data());
  if (subtype != SF_FORMAT_PCM_U8 && subtype != SF_FORMAT_PCM_S8) return;
  constexpr std::int32_t kHalfStep = 1 << 23;
  for (std::int32_t& sample : samples) sample = std::min(sample, INT32_MAX - kHalfStep) + kHalfStep;
}

template <typename Sample, typename Step>
void AtDepth(int /*subtype*/, std::span<Sample> samples, const Step& step) {
  step(samples.data());
}

class FileEnhancer {
 public:
  FileEnhancer(EnhancedFile& file, const Settings& settings, bool plot)
      : file_(file),
        reader_(file.input),
        writer_(file.output, reader_, file.input),
        subtype_(reader_.info().format & SF_FORMAT_SUBMASK),
        suppressor_(settings) {
    file.rate = reader_.info().samplerate;
    file.channels = reader_.info().channels;
    suppressor_.Configure({.rate = file.rate, .channels = file.channels});
    if (plot) {
      before_.emplace(file.rate);
      after_.emplace(file.rate);
    }
  }

  // Samples keep their type, as they do in the element. `advance` is told steps of `kStepsPerFile`.
  void Run(const std::function<void(std::size_t)>& advance) {
    switch (subtype_) {
      case SF_FORMAT_PCM_16:
      case SF_FORMAT_ULAW:
      case SF_FORMAT_ALAW:
        return Stream<std::int16_t>(advance);
      case SF_FORMAT_DOUBLE:
        return Stream<double>(advance);
      case SF_FORMAT_FLOAT:
      case SF_FORMAT_VORBIS:
      case SF_FORMAT_OPUS:
      case SF_FORMAT_MPEG_LAYER_III:
        return Stream<float>(advance);
      default:
        return Stream<std::int32_t>(advance);
    }
  }

  std::vector<Panel> Panels() const {
    if (!before_ || !after_) return {};
    return {before_->ToPanel("Before: " + file_.input.filename().string(), before_->PeakDb()),
            after_->ToPanel("After", before_->PeakDb())};
  }

 private:
  template <typename Sample>
  void Stream(const std::function<void(std::size_t)>& advance) {
    const std::size_t width = file_.channels;
    const std::size_t block_frames = std::max(kBlockSamples / width, suppressor_.delay());
    std::vector<Sample> block(block_frames * width);
    std::size_t lead = suppressor_.delay();
    const auto write = [&](std::size_t frames) {
      const std::size_t skipped = std::min(lead, frames);
      lead -= skipped;
      const std::span<Sample> samples(block.data() + skipped * width, (frames - skipped) * width);
      if (after_) Show<Sample>(samples, *after_);
      writer_.Write(samples.data(), frames - skipped);
    };

    std::size_t steps = 0;
    while (const std::size_t frames = reader_.Read(block.data(), block_frames)) {
      if (before_) Show<Sample>({block.data(), frames * width}, *before_);
      AtDepth(subtype_, std::span(block).first(frames * width), [&](auto* samples) {
        suppressor_.Process(AudioBlock::Interleaved(samples, frames));
      });
      write(frames);
      file_.frames += frames;
      const std::size_t total = reader_.announced_frames();
      const std::size_t reached = total > 0 ? file_.frames * kStepsPerFile / total : 0;
      advance(reached - std::exchange(steps, reached));
    }
    AtDepth(subtype_, std::span(block).first(suppressor_.delay() * width), [&](auto* samples) {
      suppressor_.Drain(AudioBlock::Interleaved(samples, suppressor_.delay()));
    });
    write(suppressor_.delay());
    std::error_code no_output_yet;
    writer_.Commit(fs::equivalent(file_.input, file_.output, no_output_yet));
  }

  template <typename Sample>
  void Show(std::span<const Sample> samples, Spectrogram& picture) const {
    const double full_scale = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : 1;
    std::vector<float> mono(samples.size() / file_.channels);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      mono[i / file_.channels] += static_cast<float>(samples[i] / (full_scale * file_.channels));
    }
    picture.Add(mono);
  }

  EnhancedFile& file_;
  AudioReader reader_;
  AudioWriter writer_;
  int subtype_;
  Suppressor suppressor_;
  std::optional<Spectrogram> before_;
  std::optional<Spectrogram> after_;
};

// Without links, dots or a last slash. A path that cannot be resolved fails when it is opened.
fs::path Resolved(const fs::path& path) {
  std::error_code ignored;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), ignored);
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

bool IsBelow(const fs::path& path, const fs::path& folder) {
  return Resolved(path).string().starts_with((Resolved(folder) / "").string());
}

std::vector<EnhancedFile> Plan(const EnhanceRequest& request, Remarks& remarks) {
  std::vector<fs::path> inputs = AudioFiles(request.input, remarks);
  const bool from_folder = fs::is_directory(request.input);
  if (from_folder && IsBelow(request.output, request.input)) {
    // What an earlier run wrote is not input.
    std::erase_if(inputs, [&](const fs::path& file) { return IsBelow(file, request.output); });
  }
  std::set<fs::path> protected_files;
  for (const fs::path& input : inputs) protected_files.insert(Resolved(input));

  std::vector<EnhancedFile> files;
  for (const fs::path& input : inputs) {
    fs::path output = request.output;
    if (from_folder) {
      output /= input.lexically_relative(request.input);
    } else if (fs::is_directory(output) || !output.has_filename()) {
      output /= input.filename();
    }
    const fs::path place = Resolved(output);
    if (protected_files.contains(place) && !(request.in_place && place == Resolved(input))) {
      throw FileError(output, "this is an input too; choose another output, or add --in-place");
    }
    files.push_back({input, output});
  }
  return files;
}

}  // namespace

std::vector<EnhancedFile> Enhance(const EnhanceRequest& request, const Settings& settings,
                                  Remarks& remarks, const Progress& progress) {
  std::vector<EnhancedFile> files = Plan(request, remarks);
  std::optional<Figure> figure;
  if (!request.plot.empty()) figure.emplace(request.plot);

  std::vector<Panel> panels;
  std::atomic<std::size_t> steps = 0;
  const std::vector<bool> written = ForEachFile(files.size(), remarks, [&](std::size_t index) {
    EnhancedFile& file = files[index];
    std::error_code reported_by_writer;
    if (file.output != request.output) {
      fs::create_directories(file.output.parent_path(), reported_by_writer);
    }
    FileEnhancer enhancer(file, settings, figure && index == 0);
    enhancer.Run([&](std::size_t more) { progress(steps += more, files.size() * kStepsPerFile); });
    if (index == 0) panels = enhancer.Panels();
  });
  if (figure && !panels.empty()) figure->Write(panels);
  return KeepWhere(written, std::move(files));
}

}  // namespace quell::lab
