// The contract between `weft solve` and a solver's sources, bundled or a user's: the layout's
// parameters and the kernel's symbols. docs/solver.md states it for users.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "commands/solve/solve.hpp"
#include "host/solver.hpp"
#include "image/image.hpp"

namespace weft::commands {

/// The values of the symbol `stop`.
enum class StopCode : std::uint8_t { running, converged, maxit, diverged, stalled };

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
  SolverProgram(const SolveRequest& request, const SolveResult& sized);

  Simulation load(const host::Problem& problem) const;
  /// Where the first PE counts its sweeps, if it does so in 32 bits.
  std::optional<engine::Gauge> sweep_gauge() const;
  PeAnswers read(const Result& result) const;

 private:
  void check_contract(Extent grid) const;
  void load_tolerance(const host::Problem& problem, Simulation& simulation) const;

  Program program_;
  Block block_;
};

// Which of the bundled solvers a request asks for, and whether its choices go together.

/// The kernels that a solver's layout may name, and that a user's own kernel replaces.
inline constexpr std::array<std::string_view, 3> solver_kernels{"jacobi", "red_black", "fast"};

/// The layout that the request names, or else the one that its kernel and method call for.
/// Throws Error if there is none.
Source choose_layout(const SolveRequest& request);

bool runs_bundled(const Image& image, std::string_view kernel);
/// The kernel for conjugate gradients or for `rtol`, which stands in for one of those above. Null
/// if the request needs none.
Source kernel_in_place_of(std::string_view kernel, const SolveRequest& request);

/// Throws Error if the layout runs a bundled kernel other than the request calls for.
void check_choice(const SolveRequest& request, const Image& image);

}  // namespace weft::commands
