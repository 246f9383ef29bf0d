// Which points a sweep runs: every combination of its lists, for each of its labelled rows.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "commands/arguments.hpp"
#include "commands/option.hpp"

namespace weft::commands {

/// One thing that is said to a command.
struct Assignment {
  std::string option;  ///< As the command knows it, such as "--grid" or "--tune".
  std::string key;     ///< For an option that takes KEY=VALUE.
  std::string value;

  /// "grid", or the key.
  std::string name() const;
  bool sets_the_same_as(const Assignment& other) const {
    return option == other.option && key == other.key;
  }
};

struct LabelledRow {
  std::string label;
  std::vector<Assignment> settings;  ///< They replace the sweep's own.
  Span span;
};

struct SweepPoint {
  std::vector<Assignment> settings;
  std::vector<std::string> cells;  ///< One for each of the plan's columns.
};

struct SweepPlan {
  std::string command;
  std::vector<Assignment> fixed;  ///< Those with only one value.
  /// What differs between points: `label` if there are rows, each list, then what the rows set.
  std::vector<std::string> columns;
  std::size_t free_columns = 0;  ///< How many come before those that the rows set.
  bool labelled = false;
  std::vector<std::filesystem::path> folders;  ///< Where else its points look for sources.
  std::vector<SweepPoint> points;              ///< The last list varies fastest.

  /// Threads change nothing but wall times, so a sweep may be resumed with more or fewer.
  bool bears_on_rows(const Assignment& setting, bool timed) const;
};

/// The value of each setting is a list or a range; settings of one thing add to its list. No column
/// takes a name that is among `reserved`. Throws Error.
SweepPlan plan_sweep(std::string command, const std::vector<Assignment>& settings,
                     const std::vector<LabelledRow>& rows, std::vector<std::string> reserved);

// The lists and ranges of a sweep, as users type them.

inline constexpr std::size_t max_sweep_points = 100'000;

/// The values of a list whose items may be ranges: "2x2..8x8" doubles, "1..16:3" steps and
/// "1..1000:x10" multiplies. A comma does not separate items within brackets, after a backslash, or
/// in the name of a file that exists. Throws Error, which names the values as `name`.
std::vector<std::string> expand_values(std::string_view name, std::string_view text);

/// The text as one line of valid UTF-8.
std::string one_line(std::string_view text);

// A file of `label NAME=VALUE ...` lines, each a row of a sweep.

/// What `text` says to an option. Throws Error, at `span`, for text of the wrong form.
Assignment assignment_to(const Option& option, std::string_view text, const Span& span = {});

inline constexpr std::size_t max_rows_file_bytes = std::size_t{64} << 20;

/// A word is `--option VALUE`, `--option=VALUE`, `--flag` or `NAME=VALUE`. A NAME with a dot is a
/// number of the machine; any other is a parameter if there are such, and otherwise an option.
/// Throws Error.
std::vector<LabelledRow> read_rows(const std::filesystem::path& file, const Options& options);

}  // namespace weft::commands
