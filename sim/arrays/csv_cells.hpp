// Cuts the text of a table into cells, working out what separates them. Every view points into the
// text, so that a message can show its place.
#pragma once

#include <string_view>
#include <vector>

namespace weft {

/// The cells of one line, less their quotes and padding. The last is never empty.
using CsvRow = std::vector<std::string_view>;

struct CsvCells {
  char separator = ',';      ///< ' ' stands for any run of blanks.
  std::vector<CsvRow> rows;  ///< Without comments and blank lines.
};

CsvCells split_cells(std::string_view text);

/// Whether a cell is a name, as opposed to a number, a damaged one, or a mark for a missing one.
bool is_label(std::string_view cell);

}  // namespace weft
