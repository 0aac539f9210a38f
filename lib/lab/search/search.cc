#include "lab/search/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "lab/message.h"

namespace quell::lab {
namespace {

// Three parameters on the full grid, or eight in Jeon's search.
constexpr std::size_t kLargeBudget = 150'000;

constexpr SearchMethod kMethods[] = {
    {"fast", 300, 1, SearchFast},
    {"jeon", kLargeBudget, 4, SearchJeon},
    {"grid", kLargeBudget, Axis::kLast + 1, SearchGrid},
};

// Along each axis in turn, never diagonally: 6 D points, less those out of range.
std::vector<Position> Neighbours(const Position& centre, int nearest) {
  std::vector<Position> neighbours;
  for (std::size_t axis = 0; axis < centre.size(); ++axis) {
    for (int distance = nearest; distance < nearest + 3; ++distance) {
      for (const int step : {-distance, distance}) {
        Position neighbour = centre;
        neighbour[axis] += step;
        if (neighbour[axis] >= 0 && neighbour[axis] <= Axis::kLast) neighbours.push_back(neighbour);
      }
    }
  }
  return neighbours;
}

// Ties go to the first.
Position BestOf(const std::vector<Position>& positions, Landscape& landscape) {
  const std::vector<double> scores = landscape.Scores(positions);
  return positions[std::ranges::max_element(scores) - scores.begin()];
}

}  // namespace

const SearchMethod& SearchMethod::Named(std::string_view name) {
  for (const SearchMethod& method : kMethods) {
    if (name == method.name) return method;
  }
  throw std::invalid_argument("the search must be fast, jeon or grid, not " + std::string(name));
}

void SearchMethod::CheckSize(std::size_t axes, std::size_t budget) const {
  const double count = std::pow(opening_points_per_axis, axes);
  if (count <= budget) return;
  throw std::invalid_argument(
      Format("a %s search over %zu parameters needs %.0f evaluations, and the limit is %zu; choose "
             "fewer --parameters, or raise --max-evaluations",
             name, axes, count, budget));
}

void SearchMethod::Run(Landscape& landscape) const {
  try {
    search(landscape);
  } catch (const Landscape::BudgetSpent&) {
    return;
  }
}

void SearchJeon(Landscape& landscape) {
  constexpr std::array<double, 4> kStartGrid = {10, 20, 30, 40};  // 0.6, 0.7, 0.8, 0.9
  constexpr std::size_t kUsualSweeps = 10;
  const std::size_t axes = landscape.axes().size();
  landscape.starts = Combinations(kStartGrid, axes);
  landscape.expected_evaluations = landscape.starts.size() + kUsualSweeps * 6 * axes;

  // Eq. 15 and 17: the steepest axis is that of the best neighbour, and the "gradient limit" of
  // 0.01 to 0.03 is the length of the step. At an optimum, the re-check looks 0.04 to 0.06 away.
  Position centre = BestOf(landscape.starts, landscape);
  for (bool moved = true; moved;) {
    landscape.moves.push_back(centre);
    moved = false;
    for (const int nearest : {1, 4}) {
      const Position best = BestOf(Neighbours(centre, nearest), landscape);
      if (landscape.Score(best) <= landscape.Score(centre)) continue;
      centre = best;
      moved = true;
      break;
    }
  }
}

void SearchGrid(Landscape& landscape) {
  std::array<double, Axis::kLast + 1> steps{};
  std::iota(steps.begin(), steps.end(), 0);
  const std::vector<Position> all = Combinations(steps, landscape.axes().size());
  landscape.expected_evaluations = all.size();
  landscape.Scores(all);
}

std::vector<Position> Combinations(std::span<const double> steps, std::size_t axes) {
  std::vector<Position> positions = {{}};
  for (; axes > 0; --axes) {
    std::vector<Position> longer;
    for (const Position& position : positions) {
      for (const double step : steps) longer.emplace_back(position).push_back(step);
    }
    positions = std::move(longer);
  }
  return positions;
}

}  // namespace quell::lab
