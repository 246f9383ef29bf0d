#include "commands/sweep/saved/sweep_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "weft/weft.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;
using Cells = std::vector<std::string>;

/// Whether rows can be added to it: not so for a pipe or a terminal.
bool is_ordinary(const fs::path& path) {
  std::error_code problem;
  const bool device =
      path.native().starts_with("/dev/std") || path.native().starts_with("/dev/fd/");
  return !device && (is_ordinary_file(path) || !fs::exists(path, problem));
}

}  // namespace

SweepFile::SweepFile(const SweepOptions& options, const SweepResult& result)
    : path_(options.csv.value_or("")), result_(result), names_(result.plan, options.timed) {
  if (!is_ordinary(path_) || !fs::exists(path_)) return;
  for (const SweepPoint& point : result.plan.points) files_.push_back(options.rehearse(point));
}

std::vector<NumberedRow> SweepFile::read() {
  if (files_.empty()) return {};
  std::map<std::size_t, SweepRow> rows;
  Span timed_elsewhere;
  bool tidy = true;
  for (auto& [row, line, ended] : read_sweep_csv(path_, result_.plan.columns)) {
    if (!ended && !names_.is_whole(row["point"])) continue;
    const auto [point, difference, elsewhere] = names_.find(row["point"], files_);
    // Its cause may have been put right since. But a row that this Weft cannot make again stays.
    if (row["status"] == "invalid" && (!point || (!elsewhere && row["version"] == version())))
      continue;
    if (!point) refuse_to_resume(line, "this row is not of this sweep: " + difference);
    if (elsewhere) timed_elsewhere = line;
    tidy = tidy && ended && *point == rows.size();
    if (rows.try_emplace(*point, row).first->second.cells != row.cells) {
      refuse_to_resume(line, "an earlier row is of the same point, with other results");
    }
  }
  const bool complete = rows.size() == result_.rows.size();
  if (timed_elsewhere && !complete) {
    refuse_to_resume(timed_elsewhere,
                     "this row was timed on another model of processor, so none can be added here");
  }
  has_results_ = !rows.empty();
  needs_no_writing_ = complete && (tidy || timed_elsewhere);
  return {rows.begin(), rows.end()};
}

void SweepFile::save(const std::vector<std::size_t>& points) {
  const auto was_run = [&](std::size_t point) {
    const std::optional<SweepRow>& row = result_.rows[point];
    return row && (*row)["status"] != "invalid";
  };
  has_results_ = has_results_ || std::ranges::any_of(points, was_run);
  if (points.empty() || !has_results_ || !is_ordinary(path_)) return;
  if (written_header_ != header()) return rewrite();
  errno = 0;
  std::ofstream file(path_, std::ios::app | std::ios::binary);
  for (const std::size_t point : points) file << line_of(point);
  if (file.flush()) return;
  fail(Code{"cannot-write"}, {}, "cannot add to `{}`: {}", path_.string(), std::strerror(errno));
}

void SweepFile::finish() {
  if (needs_no_writing_) return;
  if (has_results_ || !is_ordinary(path_) || !fs::exists(path_)) rewrite();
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
  for (const char* column : {"message", "profile", "version"}) cells.emplace_back((*row)[column]);
  cells.push_back(std::to_string(sweep_file_format));
  const std::string_view saved_as = (*row)["point"];
  cells.push_back(saved_as.empty() ? names_.name(point, row->files) : std::string(saved_as));
  return csv_line(cells);
}

void SweepFile::rewrite() {
  written_header_ = header();
  std::string text = written_header_;
  for (std::size_t point = 0; point < result_.rows.size(); ++point) text += line_of(point);
  write_file(path_, text);
}

}  // namespace weft::commands
