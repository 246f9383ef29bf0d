// A sweep: the points of a plan, run side by side and saved as they finish. It knows no command;
// its caller gives the function that runs one point.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands/file_ledger.hpp"
#include "commands/sweep/plan/plan.hpp"
#include "engine/ranks/ranks.hpp"

namespace weft::commands {

/// What came of one point, by column: `status`, `message`, `profile`, `version`, and its figures.
/// They are text, so that a row that is read back from a file is exactly the row that was saved.
struct SweepRow {
  std::map<std::string, std::string, std::less<>> cells;
  Fingerprints files;  ///< Those that its point read, unless it has been read back.

  /// Empty where the row has none.
  std::string_view operator[](std::string_view column) const;
  bool finished() const { return (*this)["status"] == "finished"; }
  void serialize(auto& archive) { archive(cells, files); }
};

/// With the place of its point in the plan.
using NumberedRow = std::pair<std::size_t, SweepRow>;

struct PointOptions {
  int threads = 1;  ///< Its share of the cores.
  const std::atomic<bool>* stop = nullptr;
  std::function<void(std::uint64_t bytes)> claim_memory;  ///< Waits for its share of the budget.
};

/// Called on several threads at once. An Error that it throws makes a row with the status
/// `invalid`, unless it is a clash of files, which ends the sweep. A row with the status
/// `interrupted` is dropped.
using RunPoint = std::function<SweepRow(const SweepPoint&, const PointOptions&)>;

/// The row for a point that could not be run.
SweepRow invalid_row(const Diagnostic& cause);
/// A diagnostic as a row's `message`.
std::string message_of(const Diagnostic& diagnostic);

struct SweepOptions {
  std::vector<std::string> figures;  ///< Their columns come first; any others follow by name.
  bool timed = false;                ///< Points measure wall time, so they run one at a time.
  int jobs = 0;                      ///< Points at once in each process; 0 for one on each core.
  std::uint64_t memory_bytes = 0;    ///< For those points together; 0 for half of the computer's.
  std::optional<std::filesystem::path> csv;
  bool resume = false;  ///< Keep the rows that `csv` holds already.
  /// The files that a point would read. Every point is asked before an earlier `csv` is touched.
  std::function<Fingerprints(const SweepPoint&)> rehearse;
  const std::atomic<bool>* stop = nullptr;
  std::function<void(std::size_t done)> progress;  ///< Called often, on the calling thread.
  engine::Ranks* ranks = &engine::lone_rank();     ///< The first alone touches `csv`.
};

struct SweepResult {
  SweepPlan plan;
  std::vector<std::string> figures;
  std::vector<std::optional<SweepRow>> rows;  ///< One for each point, unless it was interrupted.
  std::size_t resumed = 0;                    ///< How many came from the file.
  bool timed = false;

  std::size_t done() const;
  /// Files a row, as this Weft's unless it has a version. Gives a column to any new figure.
  void add(std::size_t point, SweepRow row);

  std::size_t fixed_figures = figures.size();  ///< The rest are kept in order of name.
};

/// Of a row's cells, as opposed to its status, its message and those that say what made it.
bool is_figure(std::string_view column);

/// The names that a plan must leave free, for a sweep with these figures.
std::vector<std::string> reserved_columns(std::vector<std::string> figures);

/// Every rank gets every row. Throws Error if the file cannot be written or resumed.
SweepResult run_sweep(SweepPlan plan, const RunPoint& run_point, const SweepOptions& options);

}  // namespace weft::commands
