// The options that state a Poisson problem, on the fabric or on the host.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "commands/command.hpp"
#include "host/solver.hpp"

namespace weft::commands {

/// What a PE's counter of sweeps holds.
inline constexpr std::int64_t most_sweeps = std::numeric_limits<std::uint32_t>::max();

inline constexpr std::array relaxation_methods{host::Method::jacobi, host::Method::rbgs,
                                               host::Method::sor};
inline constexpr std::array all_methods{host::Method::cg, host::Method::pipelined_cg,
                                        host::Method::jacobi, host::Method::rbgs,
                                        host::Method::sor};

/// --u0, --f, --boundary, --rtol, --tol2, --maxit, --check-every, --method, --omega, --out and
/// --plot.
Options poisson_options();

/// Those that both solvers give.
std::vector<Figure> solver_figures(Figure::Value sweeps, Figure::Value stop,
                                   Figure::Value residual);

host::Method read_method(const Arguments& arguments, std::span<const host::Method> offered);

struct Stopping {
  std::optional<double> rtol;
  std::optional<double> tol2 = 0;
  std::int64_t maxit = 50;
};
Stopping read_stopping(const Arguments& arguments);
std::int64_t read_check_every(const Arguments& arguments);

std::optional<host::Size> read_size(const Arguments& arguments);
host::Precision read_precision(const Arguments& arguments, host::Precision otherwise);

/// (rows, columns) or (planes, rows, columns), and back.
Shape shape_of_field(const host::Size& size);
host::Size size_of_field(const Shape& shape);

constexpr ElementType element_type_of(host::Precision precision) {
  return precision == host::Precision::f32 ? ElementType::f32 : ElementType::f64;
}

}  // namespace weft::commands
