// What both solvers say of how far a solve has come.
#pragma once

#include <optional>
#include <string>

#include "base/diagnostic.hpp"
#include "host/solver.hpp"

namespace weft::commands {

/// "sweep 120, relative residual 0.0031"
std::string progress_text(std::int64_t sweeps, bool is_relative, double residual);

/// A warning, if a solve has stalled, or has stopped by `tol2` short of `rtol`.
std::optional<Diagnostic> remark_on_rtol(const host::Problem& problem, host::Stop stop,
                                         std::int64_t sweeps, double relative_residual);

}  // namespace weft::commands
