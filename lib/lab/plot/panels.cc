#include "lab/plot/panels.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lab/erb.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

constexpr std::size_t kMostColumns = 2048;
constexpr int kRows = 220;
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

// Linear in the ERB rate, so that speech fills the picture at any sample rate.
Scale AuditoryScale(int rate) {
  Scale scale = {"Frequency, kHz", 0, ErbRate(rate / 2.0)};
  for (const double khz : {0.0, 0.2, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0}) {
    if (khz <= rate / 2000.0) scale.ticks.push_back({ErbRate(1000 * khz), khz});
  }
  return scale;
}

// The range of a curve, with room around it.
Scale PowerScale(const Series& series, double below_db, double above_db) {
  const auto [low, high] = std::ranges::minmax(series.points, {}, &Series::Point::y);
  return {"Power density, dB", low.y - below_db, high.y + above_db};
}

}  // namespace

Spectrogram::Spectrogram(int rate)
    : framing_(Framing::Symmetric(rate, Window::kHann, rate / 125 * 4, rate / 125)),
      periodogram_(framing_),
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
  const Spectrum* spectrum = periodogram_.Of(frame_[0]);
  if (spectrum == nullptr) return;
  float* column = &columns_[columns_.size() - bins];
  for (std::size_t k = 0; k < bins; ++k) column[k] += spectrum->power.data()[k];
}

std::vector<float> Spectrogram::Decibels() const {
  const std::size_t bins = framing_.bins();
  // The bin that is nearest to a height, counted in rows.
  const auto bin_at = [&](double row) {
    const double hz = HzOfErbRate(ErbRate(framing_.rate / 2.0) * row / kRows);
    return std::min<std::size_t>(std::lround(hz / framing_.bin_hz()), bins - 1);
  };
  std::vector<float> levels(columns_.size() / bins * kRows);
  for (int row = 0; row < kRows; ++row) {
    const std::size_t first = bin_at(row);
    const std::size_t count = std::max<std::size_t>(bin_at(row + 1) - first, 1);
    for (std::size_t column = 0; column < columns_.size() / bins; ++column) {
      const float* powers = &columns_[column * bins + first];
      levels[column * kRows + row] =
          Db(std::reduce(powers, powers + count) / (count * frames_per_column_));
    }
  }
  return levels;
}

double Spectrogram::PeakDb() const {
  return columns_.empty() ? 0 : Db(std::ranges::max(columns_) / frames_per_column_);
}

Panel Spectrogram::ToPanel(std::string title, double peak_db) const {
  return {.title = std::move(title),
          .x = {"Time, s", 0, frames_ * framing_.hop_seconds()},
          .y = AuditoryScale(framing_.rate),
          .heat_map = HeatMap{{"Power density, dB", peak_db - 80, peak_db}, kRows, Decibels()}};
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
