#include "base/text/csv.hpp"

#include <iomanip>
#include <sstream>

#include "base/diagnostic.hpp"
#include "base/text/csv_parser.hpp"

namespace weft {

// The parser tells no positions. So it is fed up to one possible end of a field at a time, and a
// field that it then gives ends there.
void for_each_csv_field(std::string_view csv, char separator, const CsvVisitor& visit) {
  CsvParser parser(separator);
  for (std::size_t start = 0, end = 0, quotes = 0; end <= csv.size(); ++end) {
    const std::size_t fed = end;
    for (; end < csv.size() && csv[end] != separator && csv[end] != '\n'; ++end) {
      quotes += csv[end] == '"';
    }
    CsvParser::Field field = parser.feed(csv.substr(fed, end + 1 - fed));
    if (const auto last = end == csv.size() ? parser.finish() : std::nullopt) field = last;
    // In `"u" (K),v` it would read on to another quote. Spreadsheets stop at the comma.
    if (!field && quotes > 0 && quotes % 2 == 0) {
      field = parser.feed(std::string{'"', csv[end]});
      if (field && field->ends_with(csv[end])) field->remove_suffix(1);
    }
    if (!field && quotes > 0) continue;
    if (field) visit(*field, csv.substr(start, end - start), end == csv.size() || csv[end] == '\n');
    start = end + 1;
    quotes = 0;
  }
}

std::vector<std::vector<CsvField>> split_csv(const Source& source, char separator) {
  std::vector<std::vector<CsvField>> rows(1);
  for_each_csv_field(source->text, separator, [&](auto text, auto written, bool ends_row) {
    rows.back().push_back({std::string(text), span_of(source, written)});
    if (ends_row) rows.emplace_back();
  });
  rows.pop_back();
  return rows;
}

std::string quote_csv(std::string_view text) {
  std::ostringstream field;
  field << std::quoted(text, '"', '"');
  return std::move(field).str();
}

}  // namespace weft
