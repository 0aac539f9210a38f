#pragma once

#include <string_view>

#include "lab/search/landscape.h"

namespace quell::lab {

struct SearchMethod {
  // "fast", "jeon" or "grid".
  static const SearchMethod& Named(std::string_view name);

  // Throws if its starting grid alone exceeds the budget.
  void CheckSize(std::size_t axes, std::size_t budget) const;
  // Ends at an optimum, or when the budget is spent. The result is the landscape's best.
  void Run(Landscape& landscape) const;

  const char* name;
  std::size_t default_budget;
  int opening_points_per_axis;  // it begins with all their combinations
  void (*search)(Landscape&);
};

// Jeon et al. 2018, section 3.
void SearchJeon(Landscape& landscape);
void SearchGrid(Landscape& landscape);
// Scattered points, then Powell's BOBYQA from the best of them.
void SearchFast(Landscape& landscape);

// Every combination of `steps` on `axes` axes; the last axis changes fastest.
std::vector<Position> Combinations(std::span<const double> steps, std::size_t axes);

}  // namespace quell::lab
