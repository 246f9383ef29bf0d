#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "arrays/number_text.hpp"
#include "base/input.hpp"
#include "base/text/csv.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/strings.hpp"
#include "commands/sweep/plan/plan.hpp"
#include "commands/sweep/saved/sweep_file.hpp"

namespace weft::commands {
namespace {

using Cells = std::vector<std::string>;

constexpr std::array<std::string_view, 6> statuses{"finished", "differs",     "deadlock",
                                                   "fault",    "cycle-limit", "invalid"};

/// A spreadsheet takes a cell that starts with one of `=+-@` for a formula, unless an apostrophe
/// comes first. An apostrophe gets one too, so that reading can always remove it.
std::string csv_cell(std::string text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool risky = first != std::string::npos && text.find_first_of("=+-@'") == first;
  if (risky && sides_of(text).size() != 1) text.insert(text.begin(), '\'');
  return text.find_first_of(",;\"\n") == std::string::npos ? text : quote_csv(text);
}

struct CsvLine {
  Cells cells;
  Span span;
};

/// Those that hold more than separators.
std::vector<CsvLine> lines_of(const Source& source, char separator) {
  std::vector<CsvLine> lines;
  for (const std::vector<CsvField>& fields : split_csv(source, separator)) {
    CsvLine line{.span = fields.front().span.through(fields.back().span)};
    for (const CsvField& field : fields) {
      const std::string_view text = trim(field.text);
      line.cells.emplace_back(text.substr(text.starts_with('\'') ? 1 : 0));
    }
    if (line.span.text().find_first_not_of(",;\t\" ") != std::string_view::npos)
      lines.push_back(std::move(line));
  }
  return lines;
}

/// Every format has the columns `version` and `format`.
bool is_header(const CsvLine& line) {
  std::set<std::string> names;
  for (const std::string& name : line.cells) {
    if (names.insert(name).second || name.empty()) continue;
    refuse_to_resume(line.span, fmt::format("two columns are called {}", backquoted(name)));
  }
  return names.contains("version") && names.contains("format");
}

void check_row(const SweepRow& row, const Span& line) {
  const std::optional<LocalNumber> format = parse_local_number(row["format"]);
  if (format && format->value > sweep_file_format) {
    refuse_to_resume(
        line, fmt::format("this row is in format {}, from Weft {}; it needs a later Weft than this "
                          "one, which reads format {}",
                          row["format"], row["version"], sweep_file_format));
  }
  const auto expect = [&](bool holds, std::string_view column) {
    if (holds) return;
    refuse_to_resume(line, row[column].empty() ? fmt::format("this row has no `{}`", column)
                                               : fmt::format("no sweep gives a row the `{}` {}",
                                                             column, backquoted(row[column])));
  };
  expect(format && format->value == sweep_file_format, "format");
  expect(std::ranges::count(statuses, row["status"]) > 0, "status");
  expect(!row["version"].empty(), "version");
  expect(!row["point"].empty(), "point");
}

/// Undoes a spreadsheet's TRUE, decimal comma, or marks between thousands.
std::string plain_figure(const std::string& cell, char separator, const Span& line) {
  if (std::string word = lower_case(cell); word == "true" || word == "false") return word;
  const std::optional<LocalNumber> number = parse_local_number(cell);
  if (!number) return cell;
  if (number->ambiguous && (number->mark == ',' || separator != ',')) {
    refuse_to_resume(line, fmt::format("the mark in {} may stand before decimals or between "
                                       "thousands; save the file with commas and decimal points",
                                       backquoted(cell)));
  }
  return sides_of(cell).empty() ? fmt::format("{}", number->value) : cell;
}

SweepRow row_of(const Cells& cells, const Cells& columns, const Span& line) {
  if (cells.size() != columns.size()) {
    refuse_to_resume(line,
                     fmt::format("this row has {} cells, not {}", cells.size(), columns.size()));
  }
  SweepRow row;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (!cells[at].empty()) row.cells[columns[at]] = cells[at];
  }
  check_row(row, line);
  return row;
}

std::vector<SavedRow> rows_of(const std::vector<CsvLine>& lines, char separator,
                              const Cells& point_columns) {
  const Cells& columns = lines.front().cells;
  std::vector<SavedRow> rows;
  for (const auto& [cells, line] : std::span(lines).subspan(1)) {
    const bool ended = line.offset + line.length < line.file->text.size();
    const bool lacks_point = columns.back() == "point" && cells.back().empty();
    if (!ended && (cells.size() < columns.size() || lacks_point)) break;  // It is torn.
    SweepRow row = row_of(cells, columns, line);
    for (const std::string& column : point_columns) row.cells.erase(column);
    for (auto& [column, cell] : row.cells) {
      if (is_figure(column)) cell = plain_figure(cell, separator, line);
    }
    rows.push_back({std::move(row), line, ended});
  }
  return rows;
}

}  // namespace

std::string csv_line(const Cells& cells) {
  std::string line;
  for (const std::string& cell : cells) line += csv_cell(cell) + ',';
  line.back() = '\n';
  return line;
}

std::vector<SavedRow> read_sweep_csv(const std::filesystem::path& path,
                                     const Cells& point_columns) {
  const Source source = decode_text(path, read_file(path, max_sweep_file_bytes));
  Span start;
  for (const char separator : {',', ';', '\t'}) {
    const std::vector<CsvLine> lines = lines_of(source, separator);
    if (lines.empty()) return {};
    if (is_header(lines.front())) return rows_of(lines, separator, point_columns);
    start = lines.front().span;
  }
  refuse_to_resume(start, "this is not the CSV file of a sweep, which starts with its header");
}

void refuse_to_resume(const Span& line, std::string message) {
  throw Error(
      error(Code{"cannot-resume"}, line, std::move(message))
          .with_note("the file is unchanged; name another, or start afresh without --resume"));
}

}  // namespace weft::commands
