#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "lab/search/search.h"

namespace quell::lab {
namespace {

constexpr std::size_t kScatteredPerAxis = 10;
constexpr std::size_t kClimbs = 3;
// In grid steps.
constexpr double kWideRadius = 10;
constexpr double kNarrowRadius = 3;
constexpr double kTolerance = 0.2;

// Halton's low-discrepancy sequence, which is the same on every run.
std::vector<Position> Scatter(std::size_t count, std::size_t axes) {
  constexpr std::size_t kPrimes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
  std::vector<Position> positions(count, Position(axes));
  for (std::size_t index = 0; index < count; ++index) {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const std::size_t base = kPrimes[axis % std::size(kPrimes)];
      double digit_value = Axis::kLast;
      for (std::size_t rest = index + 1; rest > 0; rest /= base) {
        digit_value /= base;
        positions[index][axis] += digit_value * (rest % base);
      }
    }
  }
  return positions;
}

// One run of a local method.
class Climb {
 public:
  Climb(Landscape& landscape, nlopt_algorithm algorithm)
      : landscape_(landscape),
        optimizer_(nlopt_create(algorithm, landscape.axes().size()), nlopt_destroy) {}

  void Run(Position position, double radius, std::size_t evaluations) {
    for (double& step : position) step = std::clamp<double>(step, 0, Axis::kLast);
    nlopt_opt optimizer = optimizer_.get();
    nlopt_set_max_objective(optimizer, Objective, this);
    nlopt_set_lower_bounds1(optimizer, 0);
    nlopt_set_upper_bounds1(optimizer, Axis::kLast);
    nlopt_set_initial_step1(optimizer, radius);
    nlopt_set_xtol_abs1(optimizer, kTolerance);
    nlopt_set_maxeval(optimizer, static_cast<int>(evaluations));
    double score = 0;
    nlopt_optimize(optimizer, position.data(), &score);  // however it ends, the best is kept
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // No exception may pass through NLopt, which is C.
  static double Objective(unsigned axes, const double* steps, double* /*gradient*/, void* self) {
    Climb& climb = *static_cast<Climb*>(self);
    if (climb.failure_) return 0;
    try {
      const Position position(steps, steps + axes);
      const double record = climb.landscape_.best_score();
      const double score = climb.landscape_.Score(position);
      if (score > record) climb.landscape_.moves.push_back(position);
      return score;
    } catch (...) {
      climb.failure_ = std::current_exception();
      nlopt_force_stop(climb.optimizer_.get());
      return 0;
    }
  }

  Landscape& landscape_;
  std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimizer_;
  std::exception_ptr failure_;
};

// Line searches along each axis, since a local method stalls where a parameter has a plateau.
void ScanAxes(Landscape& landscape) {
  constexpr int kIntervals = 5;
  for (std::size_t axis = 0; axis < landscape.axes().size(); ++axis) {
    std::vector<Position> line(kIntervals + 1, landscape.PositionOf(landscape.best()));
    for (int i = 0; i <= kIntervals; ++i) line[i][axis] = 1.0 * i * Axis::kLast / kIntervals;
    landscape.Scores(line);
  }
}

}  // namespace

void SearchFast(Landscape& landscape) {
  const std::size_t axes = landscape.axes().size();
  const std::size_t budget = landscape.budget();
  landscape.expected_evaluations = std::min(budget, 60 * axes);
  landscape.starts = Scatter(std::min(kScatteredPerAxis * axes, budget / 5), axes);
  const Position given = landscape.PositionOf(landscape.best());

  std::vector<double> scores = landscape.Scores(landscape.starts);
  std::vector<Position> origins = {given};
  while (origins.size() < std::min(kClimbs, scores.size() + 1)) {
    const auto best = std::ranges::max_element(scores);
    origins.push_back(landscape.starts[best - scores.begin()]);
    *best = -INFINITY;
  }
  // The first climb starts from the settings given; the others guard against a local optimum.
  for (const Position& origin : origins) {
    Climb(landscape, NLOPT_LN_BOBYQA).Run(origin, kWideRadius, budget / 8 + 1);
  }
  // Thresholds inside the estimators leave the score a little rough, which can stall a quadratic
  // model. Subplex assumes no smoothness.
  for (double before = -INFINITY; landscape.best_score() > before;) {
    before = landscape.best_score();
    ScanAxes(landscape);
    Climb(landscape, NLOPT_LN_SBPLX)
        .Run(landscape.PositionOf(landscape.best()), kNarrowRadius, budget / 5 + 1);
  }
}

}  // namespace quell::lab
