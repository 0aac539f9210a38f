#pragma once

#include <string>
#include <vector>

namespace quell::cli {

using Row = std::vector<std::string>;

// Markdown that lines up on a terminal too. The first row is the header, and columns after the
// first `text_columns` are set flush right.
std::string Table(const std::vector<Row>& rows, std::size_t text_columns = 1);

// A dash for NaN.
std::string Fixed(double value, int decimals);

}  // namespace quell::cli
