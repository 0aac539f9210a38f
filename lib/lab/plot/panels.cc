#include "lab/plot/panels.h"

#include <algorithm>
#include <utility>

#include "lab/message.h"

namespace quell::lab {
namespace {

constexpr std::size_t kMostColumns = 2048;
constexpr unsigned kEstimatorColours[] = {0xd62728, 0x1f77b4, 0x2ca02c, 0xff9f1c,
                                          0x9467bd, 0x17becf, 0x8c564b};

float Db(float power) { return 10 * std::log10(std::max(power, kPowerFloor)); }

Series Curve(Series series, std::span<const Tracking::Frame> frames,
             float Tracking::Frame::*field) {
  constexpr std::size_t kMostPoints = 8000;
  for (std::size_t i = 0; i < frames.size(); i += frames.size() / kMostPoints + 1) {
    const float value = frames[i].*field;
    series.points.push_back(
        {frames[i].seconds, field == &Tracking::Frame::presence ? value : Db(value)});
  }
  return series;
}

// The range of a curve, with room around it.
Scale PowerScale(const Series& series, double below_db, double above_db) {
  const auto [low, high] = std::ranges::minmax(series.points, {}, &Series::Point::y);
  return {"Power density, dB", low.y - below_db, high.y + above_db};
}

}  // namespace

Spectrogram::Spectrogram(int rate)
    : framing_(Framing::Symmetric(rate, Window::kHann, rate / 125 * 4, rate / 125)),
      stft_(framing_),
      spectrum_(framing_.bins()),
      frame_(1, framing_.length),
      filled_(framing_.length / 2) {}

Spectrogram& Spectrogram::Add(Samples samples) {
  float* frame = frame_[0];
  for (const float sample : samples) {
    frame[filled_++] = std::isfinite(sample) ? sample : 0;
    if (filled_ < framing_.length) continue;
    AddFrame();
    std::copy(frame + framing_.hop, frame + framing_.length, frame);
    filled_ -= framing_.hop;
  }
  return *this;
}

void Spectrogram::AddFrame() {
  const std::size_t bins = framing_.bins();
  if (frames_ == kMostColumns * frames_per_column_) {
    for (std::size_t i = 0; i < columns_.size() / 2; ++i) {
      const std::size_t left = i + i / bins * bins;
      columns_[i] = columns_[left] + columns_[left + bins];
    }
    columns_.resize(columns_.size() / 2);
    frames_per_column_ *= 2;
  }
  if (frames_++ % frames_per_column_ == 0) columns_.resize(columns_.size() + bins);
  if (!stft_.Analyze(frame_[0], spectrum_)) return;
  float* column = &columns_[columns_.size() - bins];
  for (std::size_t k = 0; k < bins; ++k) column[k] += spectrum_.power[k];
}

std::vector<float> Spectrogram::Decibels() const {
  std::vector<float> levels = columns_;
  for (float& level : levels) level = Db(level / frames_per_column_);
  return levels;
}

double Spectrogram::PeakDb() const {
  return columns_.empty() ? 0 : Db(std::ranges::max(columns_) / frames_per_column_);
}

Panel Spectrogram::ToPanel(std::string title, double peak_db) const {
  return {.title = std::move(title),
          .x = {"Time, s", 0, frames_ * framing_.hop_seconds()},
          .y = {"Frequency, kHz", 0, framing_.rate / 2000.0},
          .heat_map =
              HeatMap{{"Power density, dB", peak_db - 80, peak_db}, framing_.bins(), Decibels()}};
}

std::vector<Panel> TrackingPanels(std::span<const NamedTracking> estimators) {
  using enum Series::Style;
  using Frame = Tracking::Frame;
  if (estimators.empty() || estimators.front().frames.empty()) return {};
  const auto& [name, frames] = estimators.front();
  const Scale time = {"Time, s", frames.front().seconds, frames.back().seconds};

  std::vector<Series> means = {Curve({"true noise", kLine, 0}, frames, &Frame::mean_reference)};
  for (std::size_t i = 0; i < estimators.size(); ++i) {
    const unsigned colour = kEstimatorColours[i % std::size(kEstimatorColours)];
    means.push_back(
        Curve({estimators[i].name, kLine, colour}, estimators[i].frames, &Frame::mean_estimate));
  }
  const std::vector<Series> one_bin = {
      Curve({"noisy periodogram", kThinLine, 0xa0a0a0}, frames, &Frame::periodogram),
      Curve({"true noise", kLine, 0}, frames, &Frame::reference),
      Curve({name, kLine, kEstimatorColours[0]}, frames, &Frame::estimate)};
  return {
      {"Noise, all bins", time, PowerScale(means[0], 4, 8), means},
      {Format("Noise at %g Hz", Tracking::kProbeHz), time, PowerScale(one_bin[1], 6, 25), one_bin},
      {.title = Format("Speech presence at %g Hz", Tracking::kProbeHz),
       .x = time,
       .y = {"Probability", -0.05, 1.05},
       .series = {Curve({name, kThinLine, kEstimatorColours[0]}, frames, &Frame::presence)},
       .height = 80},
  };
}

}  // namespace quell::lab
