#include "lab/plot/figure.h"

#include <cairo.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numbers>

#include "lab/media/containers.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

constexpr int kWidth = 1100;
constexpr int kLeft = 70;
constexpr int kRight = 100;
constexpr int kAbove = 38;
constexpr int kBelow = 48;

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

Surface NewSurface(int width, int height) {
  return {cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height), cairo_surface_destroy};
}

double Share(const Scale& scale, double value) {
  return (value - scale.min) / (scale.max - scale.min);
}

// From black through purple and orange to pale yellow; lightness rises all the way.
std::uint32_t HeatColour(double share) {
  constexpr std::uint32_t kStops[] = {0x000005, 0x35106a, 0x8a2682, 0xdb4a66, 0xfb9a68, 0xfcfcc0};
  const double position = (share > 0 ? std::min(share, 0.9999) : 0) * (std::size(kStops) - 1);
  const int stop = static_cast<int>(position);
  std::uint32_t colour = 0;
  for (const int shift : {0, 8, 16}) {
    const double level =
        std::lerp(kStops[stop] >> shift & 255, kStops[stop + 1] >> shift & 255, position - stop);
    colour |= static_cast<std::uint32_t>(level) << shift;
  }
  return colour;
}

// Multiples of 1, 2 or 5 times a power of ten; at most `most` steps.
std::vector<Scale::Tick> Ticks(const Scale& scale, double most) {
  if (!scale.ticks.empty()) return scale.ticks;
  const double least = (scale.max - scale.min) / most;
  if (!(least > 0)) return {};
  double step = std::pow(10, std::floor(std::log10(least)));
  step *= least > 5 * step ? 10 : least > 2 * step ? 5 : 2;
  std::vector<Scale::Tick> ticks;
  for (long i = std::lround(std::ceil(scale.min / step)); i * step <= scale.max + step / 1e6; ++i) {
    ticks.push_back({i * step, i * step});
  }
  return ticks;
}

struct Box {
  double X(double share) const { return left + share * width; }
  double Y(double share) const { return top + (1 - share) * height; }

  double left;
  double top;
  double width;
  double height;
};

class Painter {
 public:
  explicit Painter(cairo_surface_t* surface) : cairo_(cairo_create(surface)) {
    Ink(0xffffff);
    cairo_paint(cairo_);
    cairo_set_font_size(cairo_, 13);
    cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
  }
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter() { cairo_destroy(cairo_); }

  void Draw(const Panel& panel, const Box& box) {
    if (panel.heat_map) {
      Paint(*panel.heat_map, box);
      ColourBar(panel.heat_map->scale, {box.X(1) + 14, box.top, 14, box.height});
    }
    cairo_save(cairo_);
    cairo_rectangle(cairo_, box.left, box.top, box.width, box.height);
    cairo_clip(cairo_);
    for (const Series& series : panel.series) {
      std::vector<Series::Point> pixels = series.points;
      for (auto& [x, y] : pixels) {
        x = box.X(Share(panel.x, x));
        y = box.Y(std::clamp(Share(panel.y, y), -1.0, 2.0));
      }
      Trace(series, pixels);
    }
    cairo_restore(cairo_);
    Axes(panel, box);
    Legend(panel.series, box.X(1), box.top - 14);
  }

 private:
  void Ink(unsigned rgb) {
    cairo_set_source_rgb(cairo_, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0,
                         (rgb & 255) / 255.0);
  }

  // `anchor` is 0 to start at the point, 0.5 to centre on it and 1 to end there. Returns the width.
  double Text(const std::string& text, double x, double y, double anchor, bool upright = false) {
    const g_autofree gchar* valid = g_utf8_make_valid(text.c_str(), -1);
    cairo_text_extents_t extents;
    cairo_text_extents(cairo_, valid, &extents);
    cairo_save(cairo_);
    Ink(0x202020);
    cairo_translate(cairo_, x, y);
    if (upright) cairo_rotate(cairo_, -std::numbers::pi / 2);
    cairo_move_to(cairo_, -anchor * extents.x_advance, 4.5);
    cairo_show_text(cairo_, valid);
    cairo_new_path(cairo_);
    cairo_restore(cairo_);
    return extents.x_advance;
  }

  void Rule(double x, double y, double right, double down) {
    Ink(0x202020);
    cairo_set_line_width(cairo_, 1);
    cairo_move_to(cairo_, x, y);
    cairo_rel_line_to(cairo_, right, down);
    cairo_stroke(cairo_);
  }

  // `side` is -1 for labels left of `x`, and 1 for right.
  void UprightAxis(const Scale& scale, const Box& box, double x, double side) {
    for (const auto& [tick, label] : Ticks(scale, box.height / 26)) {
      Rule(x, box.Y(Share(scale, tick)), 4 * side, 0);
      Text(Format("%g", label), x + 7 * side, box.Y(Share(scale, tick)), side < 0 ? 1 : 0);
    }
    Text(scale.label, x + 56 * side, box.Y(0.5), 0.5, true);
  }

  void Axes(const Panel& panel, const Box& box) {
    Rule(box.left, box.top, 0, box.height);
    Rule(box.left, box.Y(0), box.width, 0);
    for (const auto& [tick, label] : Ticks(panel.x, 14)) {
      Rule(box.X(Share(panel.x, tick)), box.Y(0), 0, 4);
      Text(Format("%g", label), box.X(Share(panel.x, tick)), box.Y(0) + 14, 0.5);
    }
    Text(panel.x.label, box.X(0.5), box.Y(0) + 33, 0.5);
    UprightAxis(panel.y, box, box.left, -1);
    cairo_save(cairo_);
    cairo_select_font_face(cairo_, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
    Text(panel.title, box.left, box.top - 14, 0);
    cairo_restore(cairo_);
  }

  void Paint(const HeatMap& map, const Box& box) {
    const int columns = static_cast<int>(map.values.size()) / map.rows;
    if (columns == 0) return;
    const Surface image = NewSurface(columns, map.rows);
    auto* pixels = reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(image.get()));
    const int stride = cairo_image_surface_get_stride(image.get()) / 4;
    for (std::size_t i = 0; i < map.values.size(); ++i) {
      pixels[i % map.rows * stride + i / map.rows] = HeatColour(Share(map.scale, map.values[i]));
    }
    cairo_surface_mark_dirty(image.get());
    cairo_save(cairo_);
    cairo_translate(cairo_, box.left, box.Y(0));
    cairo_scale(cairo_, box.width / columns, -box.height / map.rows);
    cairo_set_source_surface(cairo_, image.get(), 0, 0);
    cairo_pattern_set_extend(cairo_get_source(cairo_), CAIRO_EXTEND_PAD);
    cairo_rectangle(cairo_, 0, 0, columns, map.rows);
    cairo_fill(cairo_);
    cairo_restore(cairo_);
  }

  void ColourBar(const Scale& scale, const Box& box) {
    constexpr int kSteps = 100;
    HeatMap ramp = {{"", 0, kSteps - 1}, kSteps, {}};
    for (int step = 0; step < kSteps; ++step) ramp.values.push_back(step);
    Paint(ramp, box);
    UprightAxis(scale, box, box.X(1), 1);
  }

  void Trace(const Series& series, const std::vector<Series::Point>& pixels) {
    using enum Series::Style;
    for (const auto& [x, y] : pixels) {
      if (series.style == kThinLine || series.style == kLine) {
        cairo_line_to(cairo_, x, y);
      } else if (series.style == kDots) {
        cairo_new_sub_path(cairo_);
        cairo_arc(cairo_, x, y, 3, 0, 2 * std::numbers::pi);
      } else if (series.style == kCrosses) {
        for (const int slope : {-5, 5}) {
          cairo_move_to(cairo_, x - 5, y - slope);
          cairo_line_to(cairo_, x + 5, y + slope);
        }
      } else {
        cairo_move_to(cairo_, x - 9, y);
        for (const int side : {-9, 9}) {
          cairo_line_to(cairo_, x, y + side);
          cairo_line_to(cairo_, x - side, y);
        }
      }
    }
    Ink(series.rgb);
    if (series.style == kDots) cairo_fill_preserve(cairo_);
    cairo_set_line_width(cairo_, series.style == kThinLine ? 0.7 : 1.8);
    cairo_stroke(cairo_);
  }

  // Set from right to left.
  void Legend(const std::vector<Series>& all, double right, double y) {
    for (auto series = all.rbegin(); series != all.rend(); ++series) {
      right -= Text(series->label, right, y, 1) + 16;
      if (series->style <= Series::Style::kLine) {
        Trace(*series, {{right - 10, y}, {right + 10, y}});
      } else {
        Trace(*series, {{right + 3, y}});
      }
      right -= 24;
    }
  }

  cairo_t* cairo_;
};

}  // namespace

Figure::Figure(const std::filesystem::path& path) : file_(path) {
  // This also keeps a mistyped option from overwriting a recording.
  if (Extension(path) != "png") throw FileError(path, "the name of a plot must end in .png");
}

void Figure::Write(const std::vector<Panel>& panels) {
  int height = 0;
  for (const Panel& panel : panels) height += kAbove + panel.height + kBelow;
  const Surface surface = NewSurface(kWidth, height);
  Painter painter(surface.get());
  double top = kAbove;
  for (const Panel& panel : panels) {
    painter.Draw(panel, {kLeft, top, kWidth - kLeft - kRight, static_cast<double>(panel.height)});
    top += kAbove + panel.height + kBelow;
  }
  const cairo_status_t status = cairo_surface_write_to_png_stream(
      surface.get(),
      [](void* file, const unsigned char* bytes, unsigned size) {
        return static_cast<PendingFile*>(file)->Append(AsText(bytes, size))
                   ? CAIRO_STATUS_SUCCESS
                   : CAIRO_STATUS_WRITE_ERROR;
      },
      &file_);
  file_.Check();
  if (status != CAIRO_STATUS_SUCCESS) throw FileError(file_.name(), cairo_status_to_string(status));
  file_.Commit();
}

}  // namespace quell::lab
