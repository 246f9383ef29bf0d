// The options that state a Poisson problem, on the fabric or on the host.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "commands/command.hpp"
#include "host/solver.hpp"

namespace weft::commands {

/// What a PE's counter of sweeps holds.
inline constexpr std::int64_t most_sweeps = std::numeric_limits<std::uint32_t>::max();

/// --u0, --f, --tol2, --maxit, --check-every, --method, --omega and --out.
Options poisson_options();

/// Those that both solvers give.
std::vector<Figure> solver_figures(Figure::Value sweeps, Figure::Value stop,
                                   Figure::Value residual);

host::Method read_method(const Arguments& arguments);
std::int64_t read_check_every(const Arguments& arguments);

std::optional<host::Size> read_size(const Arguments& arguments);
host::Precision read_precision(const Arguments& arguments, host::Precision otherwise);

}  // namespace weft::commands
