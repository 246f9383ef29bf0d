// The contract between `weft solve` and a solver's sources, bundled or a user's: the layout's
// parameters and the kernel's symbols. docs/solver.md states it for users.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/solve/solve.hpp"
#include "host/solver.hpp"

namespace weft::commands {

/// The values of the symbol `stop`.
enum class StopCode : std::uint8_t { running, converged, maxit, diverged };

/// What a finished solver holds. But for the field, each has a value for every PE.
struct PeAnswers {
  Array field;
  Array sweeps;
  Array stops;
  Array residuals;
  std::vector<int> xs;  ///< Where the columns and rows of those arrays lie in the layout.
  std::vector<int> ys;
};

class SolverProgram {
 public:
  /// Compiles the solver. Throws Error, also where it does not keep the contract.
  SolverProgram(const SolveRequest& request, Extent grid, Extent block);

  Simulation load(const host::Problem& problem) const;
  PeAnswers read(const Result& result) const;

 private:
  void check_contract(Extent grid) const;

  Program program_;
  Block block_;
};

}  // namespace weft::commands
