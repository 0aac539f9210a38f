#include "lab/search/search.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <set>

#include "lab/search/parameters.h"

namespace quell::lab {
namespace {

using Surface = std::function<double(const Position&)>;

const Settings kImcra = Settings().Set(Setting::kEstimator, Estimator::kImcra);

// A search over the first of Jeon's axes, on a made-up surface.
struct Trial {
  Trial(const char* name, std::size_t count, const Surface& surface, std::size_t budget = 0) {
    std::vector<Axis> axes = JeonAxes();
    axes.resize(count);
    const auto score = [&](std::span<const Settings> batch) {
      std::vector<double> scores;
      for (const Settings& settings : batch) {
        Position& position = visited.emplace_back();
        for (const Axis& axis : axes)
          position.push_back(axis.PositionOf(settings.Get(axis.setting)));
        scores.push_back(surface(position));
      }
      return scores;
    };
    const SearchMethod& method = SearchMethod::Named(name);
    Landscape landscape(kImcra.Resolved(), axes, score,
                        budget > 0 ? budget : method.default_budget);
    method.Run(landscape);
    EXPECT_EQ(landscape.evaluations(), visited.size());
    best = landscape.PositionOf(landscape.best());
    best_score = landscape.best_score();
    moves = landscape.moves;
  }

  std::vector<Position> visited;
  std::vector<Position> moves;
  Position best;
  double best_score;
};

// A hill of height 1 whose slopes are coupled.
Surface Hill(const Position& top) {
  return [top](const Position& position) {
    double squares = 0;
    double sum = 0;
    for (std::size_t i = 0; i < position.size(); ++i) {
      squares += std::pow(position[i] - top[i], 2);
      sum += position[i] - top[i];
    }
    return 1 / (1 + (squares + 0.3 * sum * sum) / 500);
  };
}

TEST(Axis, WholePositionsAreThePapersGrid) {
  const std::vector<Axis> axes = JeonAxes();
  EXPECT_EQ(axes[0].Value(7), 0.57);
  EXPECT_EQ(axes[1].Value(48), 1.666);  // 1.7 times 0.98
  EXPECT_EQ(axes[3].Value(26), 1.292);  // 1.7 times 0.76
}

TEST(JeonSearch, StartsOnTheCoarseGridThenTakesTheSteepestAxis) {
  const Trial trial("jeon", 2, [](const Position& at) {
    return -2 * std::abs(at[0] - 24) - std::abs(at[1] - 32);
  });
  const std::vector<Position> path = {{20, 30}, {23, 30}, {24, 30}, {24, 32}};
  EXPECT_EQ(trial.moves, path);
  // After the settings given and the 4^D start points come the 6 D neighbours of the best.
  for (std::size_t i = 1 + 16; i < 1 + 16 + 12; ++i) {
    const double dx = std::abs(trial.visited[i][0] - 20);
    const double dy = std::abs(trial.visited[i][1] - 30);
    EXPECT_NEAR(std::min(dx, dy), 0, 1e-9);
    EXPECT_NEAR(std::max(dx, dy), 2, 1 + 1e-9);
  }
}

TEST(JeonSearch, TheRecheckReachesSixStepsAndNoFurther) {
  for (const double distance : {6, 7}) {
    const Trial trial("jeon", 1, [=](const Position& at) {
      return std::abs(at[0] - 20 - distance) < 0.01 ? 2 : std::abs(at[0] - 20) < 0.01 ? 1 : 0;
    });
    EXPECT_EQ(trial.best_score, distance == 6 ? 2 : 1);
  }
}

TEST(Searches, FindAnyHillAndScoreNoPointTwice) {
  std::mt19937 random(1);
  for (std::size_t axes = 1; axes <= 5; ++axes) {
    Position top(axes);
    for (double& step : top) step = random() % (Axis::kLast + 1);
    for (const char* name : {"fast", "jeon", "grid"}) {
      if (name == std::string_view("grid") && axes > 2) continue;
      const Trial trial(name, axes, Hill(top));
      EXPECT_GT(trial.best_score, 0.999) << name << " on " << axes;
      EXPECT_EQ(std::set(trial.visited.begin(), trial.visited.end()).size(), trial.visited.size());
      EXPECT_LE(trial.visited.size(), name == std::string_view("fast") ? 300U : 2501U);
    }
  }
}

TEST(Searches, KeepToAnyBudgetAndNeverEndBelowTheirStart) {
  std::mt19937 random(2);
  const Surface rough = [](const Position& at) { return std::sin(at[0] * at[1] + at[2]); };
  for (int round = 0; round < 12; ++round) {
    const std::size_t budget = round < 4 ? round + 1 : 5 + random() % 100;
    const Trial trial(round % 2 == 0 ? "fast" : "jeon", 3, rough, budget);
    EXPECT_LE(trial.visited.size(), budget);
    for (const Position& position : trial.visited) EXPECT_GE(trial.best_score, rough(position));
  }
}

TEST(Searches, PassOnAFailureOfTheScore) {
  int calls = 0;
  const Surface dying = [&](const Position& at) {
    if (++calls == 30) throw Interrupted();
    return at[0];
  };
  EXPECT_THROW(Trial("fast", 2, dying), Interrupted);
  EXPECT_EQ(calls, 30);
}

TEST(Parameters, TheDefaultOnesApplyToTheEstimator) {
  for (const Choice& choice : Describe(Setting::kEstimator).choices) {
    const Settings settings = Settings().Parse("estimator", choice.name);
    ASSERT_GE(DefaultAxes(settings).size(), 2U) << choice.name;
    for (const Axis& axis : DefaultAxes(settings)) {
      EXPECT_TRUE(Applies(axis.setting, settings.Get<Estimator>(Setting::kEstimator)));
    }
  }
  EXPECT_EQ(DefaultAxes(kImcra).size(), 5U);
}

TEST(Parameters, TheDefaultRangesHoldTheEstimatorsDefaultsAndTheStart) {
  for (const Choice& choice : Describe(Setting::kEstimator).choices) {
    const Settings defaults = Settings().Parse("estimator", choice.name);
    const Settings start =
        Settings(defaults).Parse("snr-smoothing", "0.995").Parse("noise-offset", "-11");
    for (const Axis& axis : DefaultAxes(start)) {
      for (const Settings& settings : {defaults, start}) {
        const double value = settings.Resolved().Get(axis.setting);
        EXPECT_TRUE(axis.low <= value && value <= axis.high)
            << choice.name << ' ' << Describe(axis.setting).name;
      }
    }
  }
}

TEST(Parameters, TakeARangeAndRefuseWhatCannotBeSearched) {
  const auto parse = [](std::vector<std::string> texts) { return ParseAxes(texts, kImcra); };
  const Axis axis = parse({"noise-offset=-3:4.5"}).front();
  EXPECT_EQ(axis.low, -3);
  EXPECT_EQ(axis.high, 4.5);
  for (const char* text : {"freeze", "regional-low", "strength", "low-cut=5", "low-cut=9:3",
                           "low-cut=0:999", "low-cut=a:b", "imcra-bias=0:2"}) {
    EXPECT_ANY_THROW(parse({text})) << text;
  }
  EXPECT_ANY_THROW(parse({"low-cut", "low-cut"}));
}

}  // namespace
}  // namespace quell::lab
