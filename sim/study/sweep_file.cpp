#include "study/sweep_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "arrays/safe_file.hpp"
#include "base/input.hpp"
#include "study/sweep_identity.hpp"
#include "study/sweep_values.hpp"
#include "weft/weft.hpp"

namespace weft::study {
namespace {

namespace fs = std::filesystem;
using Cells = std::vector<std::string>;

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

std::string csv_line(const Cells& cells) {
  std::string line;
  for (const std::string& cell : cells) line += csv_cell(cell) + ',';
  line.back() = '\n';
  return line;
}

Cells cells_of(std::string_view line) {
  Cells cells(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (quoted && line.substr(at).starts_with("\"\"")) {
      cells.back() += line[++at];
    } else if (line[at] == '"') {
      quoted = !quoted;
    } else if (line[at] == ',' && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[at];
    }
  }
  for (std::string& cell : cells) cell.erase(0, cell.starts_with('\'') ? 1 : 0);
  return cells;
}

[[noreturn]] void refuse(const Span& line, std::string message) {
  throw Error(
      error(Code{"cannot-resume"}, line, std::move(message))
          .with_note("the file is unchanged; name another, or start afresh without --resume"));
}

std::vector<Span> lines_of(const Source& source) {
  std::vector<Span> lines;
  for (const std::uint32_t start : source->line_starts) {
    Span line{source, start};
    line.length = static_cast<std::uint32_t>(line.line_text().size());
    if (line.length > 0) lines.push_back(line);
  }
  return lines;
}

/// The cells from `status` on: those before it follow from the point.
SweepRow row_of(const Span& line, const Cells& columns) {
  const Cells cells = cells_of(line.text());
  if (cells.size() != columns.size()) {
    refuse(line, fmt::format("this row has {} cells, not {}", cells.size(), columns.size()));
  }
  SweepRow row;
  const auto status = std::ranges::find(columns, "status") - columns.begin();
  for (std::size_t at = status; at < cells.size(); ++at) row.cells[columns[at]] = cells[at];
  if (row["version"] != version() || row["format"] != std::to_string(sweep_file_format)) {
    refuse(line, fmt::format("this row is from Weft {}, in format {}, but this is Weft {}",
                             row["version"], row["format"], version()));
  }
  return row;
}

/// Whether rows can be added to it: not so for a pipe or a terminal.
bool is_ordinary(const fs::path& path) {
  std::error_code problem;
  const bool device =
      path.native().starts_with("/dev/std") || path.native().starts_with("/dev/fd/");
  return !device && (fs::is_regular_file(path, problem) || !fs::exists(path, problem));
}

}  // namespace

SweepFile::SweepFile(fs::path path, const SweepResult& result, bool timed)
    : path_(std::move(path)), result_(result), identities_(identify_points(result.plan, timed)) {
  check_writable(path_);
}

std::vector<NumberedRow> SweepFile::read() const {
  if (!is_ordinary(path_) || !fs::exists(path_)) return {};
  std::string bytes = read_file(path_, max_sweep_file_bytes);
  if (header().starts_with(bytes)) return {};
  bytes.erase(bytes.rfind('\n') + 1);  // What follows the last line's end is torn.
  const std::vector<Span> lines =
      lines_of(decode_text(path_, bytes, LegacyBytes::read_as_windows_1252));
  const Cells columns = cells_of(lines.empty() ? "" : lines.front().text());
  if (columns.back() != "point" || std::ranges::count(columns, "status") != 1) {
    refuse({}, fmt::format("`{}` is not the CSV file of a sweep", path_.string()));
  }

  std::map<std::string_view, std::size_t> points;
  for (std::size_t point = 0; point < identities_.size(); ++point)
    points[identities_[point]] = point;
  std::vector<NumberedRow> rows;
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    SweepRow row = row_of(*line, columns);
    if (row["status"] == "invalid") continue;  // Its cause may have been put right since.
    const auto point = points.find(row["point"]);
    if (point == points.end()) {
      refuse(*line,
             "this row is not of this sweep: an option, the machine or an input file differs");
    }
    for (const char* column : {"version", "format", "point"}) row.cells.erase(column);
    rows.emplace_back(point->second, std::move(row));
  }
  return rows;
}

void SweepFile::save(const std::vector<std::size_t>& points) {
  if (points.empty() || !is_ordinary(path_)) return;
  if (written_header_ != header()) {
    if (has_run_a_point()) rewrite();
    return;
  }
  errno = 0;
  std::ofstream file(path_, std::ios::app | std::ios::binary);
  for (const std::size_t point : points) file << line_of(point);
  if (file.flush()) return;
  fail(Code{"cannot-write"}, {},
       fmt::format("cannot add to `{}`: {}", path_.string(), std::strerror(errno)));
}

void SweepFile::finish() {
  if (has_run_a_point() || !is_ordinary(path_) || !fs::exists(path_)) rewrite();
}

std::string SweepFile::header() const {
  Cells columns = result_.plan.columns;
  columns.emplace_back("status");
  columns.insert(columns.end(), result_.figures.begin(), result_.figures.end());
  columns.insert(columns.end(), {"message", "profile", "version", "format", "point"});
  return csv_line(columns);
}

std::string SweepFile::line_of(std::size_t point) const {
  const std::optional<SweepRow>& row = result_.rows[point];
  if (!row) return "";
  Cells cells = result_.plan.points[point].cells;
  cells.emplace_back((*row)["status"]);
  for (const std::string& figure : result_.figures) cells.emplace_back((*row)[figure]);
  cells.insert(cells.end(),
               {std::string((*row)["message"]), std::string((*row)["profile"]),
                std::string(version()), std::to_string(sweep_file_format), identities_[point]});
  return csv_line(cells);
}

bool SweepFile::has_run_a_point() const {
  return std::ranges::any_of(result_.rows,
                             [](const auto& row) { return row && (*row)["status"] != "invalid"; });
}

void SweepFile::rewrite() {
  written_header_ = header();
  std::string text = written_header_;
  for (std::size_t point = 0; point < result_.rows.size(); ++point) text += line_of(point);
  write_file(path_, text);
}

}  // namespace weft::study
