#include "cli/table.h"

#include <algorithm>
#include <cmath>

#include "lab/message.h"

namespace quell::cli {
namespace {

// A column with longer cells holds prose, and padding it would only make lines wrap.
constexpr std::size_t kWidestPadded = 48;

std::string Printable(const std::string& cell) {
  const g_autofree gchar* valid = g_utf8_make_valid(cell.c_str(), -1);
  std::string text;
  for (const char c : std::string_view(valid)) {
    if (c == '|') text += '\\';
    text += g_ascii_iscntrl(c) ? ' ' : c;
  }
  return text;
}

std::size_t Width(const std::string& text) { return g_utf8_strlen(text.c_str(), -1); }

}  // namespace

std::string Table(const std::vector<Row>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths(rows.front().size(), 3);
  for (const Row& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      widths[c] = std::max(widths[c], Width(Printable(row[c])));
    }
  }
  if (widths.back() > kWidestPadded) widths.back() = 3;

  std::string text;
  for (const Row& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::string cell = Printable(row[c]);
      const std::string padding(widths[c] - std::min(widths[c], Width(cell)), ' ');
      text += "| " + (c < text_columns ? cell + padding : padding + cell) + ' ';
    }
    text += "|\n";
    if (&row != &rows.front()) continue;
    for (std::size_t c = 0; c < row.size(); ++c) {
      text += '|' + std::string(widths[c] + 1, '-') + (c < text_columns ? '-' : ':');
    }
    text += "|\n";
  }
  return text;
}

std::string Fixed(double value, int decimals) {
  return std::isnan(value) ? "-" : lab::Format("%.*f", decimals, value);
}

}  // namespace quell::cli
