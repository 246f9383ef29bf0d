#include "study/sweep_csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "arrays/number_text.hpp"
#include "base/excerpt.hpp"
#include "base/input.hpp"
#include "base/strings.hpp"
#include "study/sweep_values.hpp"

namespace weft::study {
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
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

Cells cells_of(std::string_view line, char separator) {
  Cells cells(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (quoted && line.substr(at).starts_with("\"\"")) {
      cells.back() += line[++at];
    } else if (line[at] == '"') {
      quoted = !quoted;
    } else if (line[at] == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[at];
    }
  }
  for (std::string& cell : cells) {
    const std::string_view text = trim(cell);
    cell = std::string(text.substr(text.starts_with('\'') ? 1 : 0));
  }
  return cells;
}

/// Those that hold more than separators.
std::vector<Span> lines_of(const Source& source) {
  std::vector<Span> lines;
  for (const std::uint32_t start : source->line_starts) {
    Span line{source, start};
    line.length = static_cast<std::uint32_t>(line.line_text().size());
    if (line.text().find_first_not_of(",;\t\" ") != std::string_view::npos) lines.push_back(line);
  }
  return lines;
}

struct Header {
  char separator = ',';
  Cells columns;
};

/// Every format has the columns `version` and `format`.
Header header_of(const Span& line) {
  for (const char separator : {',', ';', '\t'}) {
    const Cells columns = cells_of(line.text(), separator);
    std::set<std::string> names;
    for (const std::string& name : columns) {
      if (names.insert(name).second || name.empty()) continue;
      refuse_to_resume(line, fmt::format("two columns are called {}", backquoted(name)));
    }
    if (names.contains("version") && names.contains("format")) return {separator, columns};
  }
  refuse_to_resume(line, "this is not the CSV file of a sweep, which starts with its header");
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

SweepRow row_of(const Cells& cells, const Header& header, const Span& line) {
  if (cells.size() != header.columns.size()) {
    refuse_to_resume(
        line, fmt::format("this row has {} cells, not {}", cells.size(), header.columns.size()));
  }
  SweepRow row;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (!cells[at].empty()) row.cells[header.columns[at]] = cells[at];
  }
  check_row(row, line);
  return row;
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
  const std::vector<Span> lines = lines_of(source);
  if (lines.empty()) return {};
  const Header header = header_of(lines.front());

  std::vector<SavedRow> rows;
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    const Cells cells = cells_of(line->text(), header.separator);
    const bool ended = line->offset + line->length < source->text.size();
    const bool lacks_point = header.columns.back() == "point" && cells.back().empty();
    if (!ended && (cells.size() < header.columns.size() || lacks_point)) break;  // It is torn.
    SweepRow row = row_of(cells, header, *line);
    for (const std::string& column : point_columns) row.cells.erase(column);
    for (auto& [column, cell] : row.cells) {
      if (is_figure(column)) cell = plain_figure(cell, header.separator, *line);
    }
    rows.push_back({std::move(row), *line, ended});
  }
  return rows;
}

void refuse_to_resume(const Span& line, std::string message) {
  throw Error(
      error(Code{"cannot-resume"}, line, std::move(message))
          .with_note("the file is unchanged; name another, or start afresh without --resume"));
}

}  // namespace weft::study
