// The Poisson problem, solved on this computer alone.
#pragma once

#include <optional>
#include <vector>

#include "commands/report.hpp"
#include "commands/shared/data.hpp"
#include "commands/shared/poisson/boundary_option.hpp"
#include "host/solver.hpp"

namespace weft::commands {

struct HostRequest {
  std::optional<host::Size> size;  ///< By default that of a field's file, or else 512x512.
  std::optional<Data> start;       ///< By default the seeded random field that the fabric gets.
  Data source = parse_data("1");
  BoundaryData boundary;
  host::Problem settings{.tol2 = 0, .maxit = 50};  ///< Less its size, start and source.
};

struct HostResult {
  host::Problem problem;  ///< Less its start and source.
  host::Solution solution;
  std::vector<Diagnostic> diagnostics;

  /// Of shape (rows, columns) or (planes, rows, columns), in the problem's precision.
  Array field() const;
};

/// Throws Error for bad input.
HostResult solve_on_host(const HostRequest& request, FileLedger& files);

// What `weft host` says.

Report host_report(const HostResult& result);

/// `width`, `height` and, in 3-D, `depth`.
Json size_json(const host::Size& size);

}  // namespace weft::commands
