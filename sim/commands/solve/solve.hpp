// The Poisson problem, solved on the fabric and checked against the host's solver.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "commands/arguments.hpp"
#include "commands/collective/collective.hpp"
#include "commands/report.hpp"
#include "commands/shared/data.hpp"
#include "commands/shared/job.hpp"
#include "commands/shared/poisson/boundary_option.hpp"
#include "host/solver.hpp"

namespace weft::commands {

/// The bundled kernels: the plain ones to learn from, or the one that takes the fewest cycles.
enum class KernelStyle : std::uint8_t { lesson, fast };

/// What both solvers start from, unless they are given a field.
inline constexpr host::Random default_start{.seed = 1};

struct SolveRequest {
  /// Where a field comes from a file, a missing block follows from the grid, or a missing grid
  /// from the block. The defaults are 3x3 and 4x4.
  std::optional<Extent> grid;
  std::optional<Extent> block;
  std::optional<Data> start;  ///< By default, a seeded random field.
  Data source = parse_data("1");
  BoundaryData boundary;
  std::optional<double> rtol;
  std::optional<double> tol2 = 0;
  std::int64_t maxit = 50;
  std::int64_t check_every = 1;
  bool wants_history = false;  ///< In the host's solution.
  host::Method method = host::Method::jacobi;
  std::optional<double> omega;         ///< For sor. By default, the best for the field's size.
  std::optional<KernelStyle> style;    ///< By default, the layout's; with no layout, the lesson's.
  std::optional<Algorithm> allreduce;  ///< In place of the lesson's scalar one.
  std::optional<std::filesystem::path> kernel;  ///< In place of the layout's bundled kernel.
  std::optional<std::filesystem::path> layout;  ///< A file, or the name of a bundled layout.
  Settings settings;
};

/// The `tutorial` case of examples/poisson.
SolveRequest tutorial_problem();

/// What the PEs hold at the end. Where they disagree, it is what the first of them holds.
struct FabricAnswer {
  std::int64_t sweeps = 0;
  host::Stop stop = host::Stop::maxit;
  float residual = 0;
  double relative_residual = 0;  ///< Of the field, as the host measures it in f64.
  bool matches_host = false;
  Array field;
};

struct SolveResult {
  RunSummary run;
  Extent grid;
  Extent block;
  host::Method method = host::Method::jacobi;
  std::optional<float> omega;          ///< For sor, as the PEs and the host both hold it.
  std::optional<FabricAnswer> fabric;  ///< This and the next, if the run finished.
  std::optional<host::Solution> host;  ///< Less its field.

  /// Of the whole field.
  host::Size size() const {
    return {std::int64_t{grid.columns} * block.columns, std::int64_t{grid.rows} * block.rows};
  }
};

/// Throws Error for bad input.
SolveResult solve(const SolveRequest& request);
/// Reads the fields and compiles the solver, and stops there.
void rehearse_solve(const SolveRequest& request);

/// What `weft solve` says.
Report solve_report(const SolveResult& solved);

}  // namespace weft::commands
