// One point of a sweep, as a run of the command that is swept.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commands/command.hpp"
#include "commands/sweep/sweep.hpp"

namespace weft::commands {

/// A row has no place for a point's files, nor for what observers see.
Options options_in_sweep(const Command& command);

/// May be used from several threads.
class PointRunner {
 public:
  /// `folders` are those of -I. Wall times are left out unless the sweep is `timed`, so that its
  /// rows are the same every time.
  PointRunner(const Command& command, std::vector<std::string> folders, const Context& context,
              bool timed);

  /// Tells the ledger of the files that the point's options name. Throws Error.
  void enter_inputs(const SweepPoint& point) const;
  /// The files that the point would read. Throws Error if one is an output of the sweep.
  Fingerprints rehearse(const SweepPoint& point) const;
  /// Throws Error unless every rank has these points, and would read the same for each. `origin` is
  /// what could have given it other points.
  void check_ranks_agree(const SweepPlan& plan, const std::string& origin) const;
  SweepRow operator()(const SweepPoint& point, const PointOptions& options) const;
  /// Gives the clock of a point's machine, in MHz, and throws Error. Rows do not hold it.
  std::function<int(const SweepPoint&)> clocks() const;

 private:
  /// Returns false once a rank has been interrupted.
  bool compare_files(const SweepPoint& point) const;
  Arguments arguments_of(const SweepPoint& point) const;
  Context context_for(const PointOptions& options) const;
  /// Each with the option that names it.
  std::vector<std::pair<const Option*, std::string>> named_files(const SweepPoint& point) const;

  const Command& command_;
  std::vector<std::string> folders_;
  const Context& context_;
  bool timed_;
};

}  // namespace weft::commands
