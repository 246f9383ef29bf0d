// A sweep's CSV file, which is also what it resumes from. Rows are appended as they finish and put
// in order at the end. Nothing else changes the file in place, so a kill can tear only its last
// line.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/safe_file.hpp"
#include "commands/sweep/saved/point_names.hpp"
#include "commands/sweep/sweep.hpp"

namespace weft::commands {

/// Everything here throws Error.
class SweepFile {
 public:
  /// Follows `result` as it fills.
  SweepFile(const SweepOptions& options, const SweepResult& result);

  /// The rows that need not be run again, from whichever version of Weft. Refuses a file with any
  /// that is not of this sweep.
  std::vector<NumberedRow> read();

  /// An earlier file stays until some point has been run, so that a mistyped sweep loses nothing.
  void save(const std::vector<std::size_t>& points);
  void finish();

 private:
  std::string header() const;
  std::string line_of(std::size_t point) const;
  void rewrite();

  std::filesystem::path path_;
  FileClaim claim_{path_};
  const SweepResult& result_;
  PointNames names_;
  /// What each point would read; none unless the file was there.
  std::vector<Fingerprints> files_;
  std::string written_header_;     ///< Empty until the file is this sweep's.
  bool has_results_ = false;       ///< Some row is worth the loss of an earlier file.
  bool needs_no_writing_ = false;  ///< It had every row already.
};

// The text of a sweep's CSV file: as any release writes it, and as a spreadsheet saves it again.

inline constexpr int sweep_file_format = 1;
inline constexpr std::size_t max_sweep_file_bytes = std::size_t{1} << 30;

/// With its line end. No spreadsheet takes any of its cells for a formula.
std::string csv_line(const std::vector<std::string>& cells);

struct SavedRow {
  SweepRow row;
  Span line;
  bool ended = true;  ///< Otherwise the file ends within its line, and its last cell may be torn.
};

/// Each row has a status, a version and a point. Those of `point_columns` are left out, since they
/// follow from the point. Throws Error.
std::vector<SavedRow> read_sweep_csv(const std::filesystem::path& path,
                                     const std::vector<std::string>& point_columns);

[[noreturn]] void refuse_to_resume(const Span& line, std::string message);

}  // namespace weft::commands
