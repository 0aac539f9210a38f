#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "lab/jobs.h"
#include "quell/settings.h"

namespace quell::lab {

// A numeric setting and the range in which it is searched. Positions on it run from 0 to `kLast`,
// so that the whole ones are Jeon et al.'s grid: 0.50 to 0.99 in steps of 0.01, for a smoothing.
struct Axis {
  static constexpr int kLast = 49;

  // Rounded to the digits that matter, so that presets are readable.
  double Value(double position) const;
  double PositionOf(double value) const { return (value - low) / (high - low) * kLast; }

  Setting setting;
  double low;
  double high;
};

using Position = std::vector<double>;  // one for each axis

// Scores settings, several at a time. Higher is better.
using BatchScorer = std::function<std::vector<double>(std::span<const Settings>)>;

// The objective over the search space. It caches scores, counts evaluations and keeps the best.
class Landscape {
 public:
  // Thrown in place of an evaluation beyond the budget.
  struct BudgetSpent {};

  // Scores `start`, which supplies the settings that have no axis, and is the first best.
  Landscape(const Settings& start, std::vector<Axis> axes, BatchScorer scorer, std::size_t budget,
            Progress progress = {});

  // Axes that a position leaves out are at their best.
  std::vector<double> Scores(std::span<const Position> positions);
  double Score(const Position& position) { return Scores({&position, 1}).front(); }
  Position PositionOf(const Settings& settings) const;
  Landscape WithoutBudget() const;

  const std::vector<Axis>& axes() const { return axes_; }
  std::size_t evaluations() const { return scores_.size(); }
  std::size_t budget() const { return budget_; }
  double start_score() const { return start_score_; }
  const Settings& best() const { return best_; }
  double best_score() const { return best_score_; }

  // Kept by the search, for the progress bar and the plot.
  std::size_t expected_evaluations = 1;
  std::vector<Position> starts;
  std::vector<Position> moves;

 private:
  Settings At(const Position& position) const;
  std::vector<double> Key(const Settings& settings) const;
  void Evaluate(std::span<const Settings> batch);

  std::vector<Axis> axes_;
  BatchScorer scorer_;
  std::size_t budget_;
  Progress progress_;
  std::map<std::vector<double>, double> scores_;
  Settings best_;
  double best_score_;
  double start_score_;
};

}  // namespace quell::lab
