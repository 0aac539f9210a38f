#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/media/pending_file.h"

namespace quell::lab {

struct Scale {
  struct Tick {
    double position;
    double label;
  };

  std::string label;
  double min;
  double max;
  // Labelled ticks for an axis that is not linear in its unit; otherwise they are chosen.
  std::vector<Tick> ticks = {};
};

struct Series {
  enum class Style { kThinLine, kLine, kDots, kCrosses, kDiamonds };
  struct Point {
    double x;
    double y;
  };

  std::string label;
  Style style;
  unsigned rgb;
  std::vector<Point> points = {};
};

// Values shown as colours over a whole panel: column after column, each from the bottom up.
struct HeatMap {
  Scale scale;
  int rows;
  std::vector<float> values;
};

struct Panel {
  std::string title;
  Scale x;
  Scale y;
  std::vector<Series> series = {};
  std::optional<HeatMap> heat_map = {};
  int height = 220;  // pixels
};

// A PNG picture of panels, one above the other. A bad path fails at once, before the work is done.
class Figure {
 public:
  explicit Figure(const std::filesystem::path& path);

  void Write(const std::vector<Panel>& panels);

 private:
  PendingFile file_;
};

}  // namespace quell::lab
