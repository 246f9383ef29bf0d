// The fields of CSV text, as RFC 4180 has them. Within double quotes, a separator or a line end is
// part of the field, and `""` is one quote. No text is refused: a quote left open runs to the end.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace weft {

struct CsvField {
  std::string text;  ///< Less its quotes, and the spaces and tabs round them.
  Span span;         ///< All that stands between its separators.
};

/// The rows of a source, less its blank lines. A row has at least one field.
std::vector<std::vector<CsvField>> split_csv(const Source& source, char separator);

/// The same fields one by one, for text too large to copy. `written` is a part of `csv`, and `text`
/// lasts for the call. Lines must end in '\n'.
using CsvVisitor =
    std::function<void(std::string_view text, std::string_view written, bool ends_row)>;
void for_each_csv_field(std::string_view csv, char separator, const CsvVisitor& visit);

/// The text in quotes, as one field.
std::string quote_csv(std::string_view text);

}  // namespace weft
