// Which points a sweep runs: every combination of its lists, for each of its labelled rows.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"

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

}  // namespace weft::commands
