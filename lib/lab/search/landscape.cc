#include "lab/search/landscape.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace quell::lab {
namespace {

// Enough to keep the cores busy, and little to lose on Ctrl-C.
constexpr std::size_t kBatchSize = 8;

}  // namespace

double Axis::Value(double position) const {
  const double per_unit = std::pow(10, std::ceil(std::log10(200 / (high - low))));
  return std::clamp(std::round(std::lerp(low, high, position / kLast) * per_unit) / per_unit, low,
                    high);
}

Landscape::Landscape(const Settings& start, std::vector<Axis> axes, BatchScorer scorer,
                     std::size_t budget, Progress progress)
    : axes_(std::move(axes)),
      scorer_(std::move(scorer)),
      budget_(budget),
      progress_(std::move(progress)),
      best_(start),
      best_score_(scorer_({&start, 1}).front()),
      start_score_(best_score_) {
  scores_[Key(start)] = start_score_;
}

std::vector<double> Landscape::Scores(std::span<const Position> positions) {
  std::vector<Settings> batch;
  for (const Position& position : positions) {
    const Settings settings = At(position);
    if (scores_.contains(Key(settings)) || std::ranges::count(batch, settings) > 0) continue;
    if (evaluations() + batch.size() == budget_) {
      Evaluate(batch);
      throw BudgetSpent();
    }
    batch.push_back(settings);
    if (batch.size() == kBatchSize) Evaluate(std::exchange(batch, {}));
  }
  Evaluate(batch);

  std::vector<double> scores;
  scores.reserve(positions.size());
  for (const Position& position : positions) scores.push_back(scores_.at(Key(At(position))));
  return scores;
}

Settings Landscape::At(const Position& position) const {
  Settings settings = best_;
  for (std::size_t i = 0; i < position.size(); ++i) {
    settings.Set(axes_[i].setting, axes_[i].Value(position[i]));
  }
  return settings;
}

Position Landscape::PositionOf(const Settings& settings) const {
  Position position;
  for (const Axis& axis : axes_) {
    position.push_back(axis.PositionOf(settings.Resolved().Get(axis.setting)));
  }
  return position;
}

Landscape Landscape::WithoutBudget() const {
  Landscape copy = *this;
  copy.budget_ = SIZE_MAX;
  return copy;
}

std::vector<double> Landscape::Key(const Settings& settings) const {
  std::vector<double> values;
  values.reserve(axes_.size());
  const Settings resolved = settings.Resolved();
  for (const Axis& axis : axes_) values.push_back(resolved.Get(axis.setting));
  return values;
}

void Landscape::Evaluate(std::span<const Settings> batch) {
  const std::vector<double> scores = scorer_(batch);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    scores_[Key(batch[i])] = scores[i];
    if (scores[i] > best_score_) {
      best_score_ = scores[i];
      best_ = batch[i];
    }
  }
  if (progress_) progress_(evaluations(), std::min(expected_evaluations, budget_));
}

}  // namespace quell::lab
