// The text of a sweep's CSV file: as any release writes it, and as a spreadsheet saves it again.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "commands/sweep/sweep.hpp"

namespace weft::commands {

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
