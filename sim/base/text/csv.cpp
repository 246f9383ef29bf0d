#include "base/text/csv.hpp"

#include <csv.h>

#include <memory>
#include <new>
#include <optional>

#include "base/diagnostic.hpp"

namespace weft {

// libcsv tells no positions. So it is fed up to one possible end of a field at a time, and a field
// that it then gives ends there.
void for_each_csv_field(std::string_view csv, char separator, const CsvVisitor& visit) {
  using Field = std::optional<std::string_view>;
  const auto keep = [](void* text, std::size_t size, void* field) {
    static_cast<Field*>(field)->emplace(static_cast<const char*>(text), size);
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);

  Field field;
  const auto feed = [&](std::string_view piece) {
    csv_set_blk_size(&parser, csv_get_buffer_size(&parser) + 128);  // Doubles as it grows.
    csv_parse(&parser, piece.data(), piece.size(), keep, nullptr, &field);
    if (csv_error(&parser) != CSV_SUCCESS) throw std::bad_alloc();
  };
  for (std::size_t start = 0, end = 0, quotes = 0; end <= csv.size(); ++end) {
    const std::size_t fed = end;
    for (; end < csv.size() && csv[end] != separator && csv[end] != '\n'; ++end) {
      quotes += csv[end] == '"';
    }
    feed(csv.substr(fed, end + 1 - fed));
    if (end == csv.size()) csv_fini(&parser, keep, nullptr, &field);
    // In `"u" (K),v` libcsv would read on to another quote. Spreadsheets stop at the comma.
    if (!field && quotes > 0 && quotes % 2 == 0) {
      feed(std::string{'"', csv[end]});
      if (field && field->ends_with(csv[end])) field->remove_suffix(1);
    }
    if (!field && quotes > 0) continue;
    if (field) visit(*field, csv.substr(start, end - start), end == csv.size() || csv[end] == '\n');
    field.reset();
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
  std::string field(2 * text.size() + 2, '"');
  if (text.empty()) return field;
  field.resize(csv_write(field.data(), field.size(), text.data(), text.size()));
  return field;
}

}  // namespace weft
