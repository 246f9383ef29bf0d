#include "commands/shared/poisson/poisson_options.hpp"

#include <array>

#include "commands/shared/poisson/boundary_option.hpp"
#include "commands/shared/poisson/solution_plot.hpp"

namespace weft::commands {
namespace {

std::optional<double> read_rtol(const Arguments& arguments) {
  const std::optional<double> rtol = arguments.number("--rtol");
  if (rtol && *rtol < 0) {
    fail_value("--rtol", arguments.text("--rtol").value_or(""), "a number from 0, such as 1e-4");
  }
  return rtol;
}

}  // namespace

Options poisson_options() {
  return {
      {"--u0", "FILE|NUMBER", "The starting field, as .npy or CSV (seeded random values)",
       FileUse::data_input},
      {"--f", "FILE|NUMBER", "The source term (1)", FileUse::data_input},
      boundary_option,
      {"--rtol", "X", "Stop once the norm of f - Au is this share of its starting value"},
      {"--tol2", "X",
       "Stop once the sum of squared changes is no more than this (0, or none with --rtol)"},
      {"--maxit", "N", "Stop after this many sweeps (50, or no limit with --rtol)"},
      {"--check-every", "K", "Test convergence every K sweeps (1)"},
      {"--method", "METHOD", "jacobi, rbgs, sor, cg or pipelined-cg (jacobi)"},
      {"--omega", "X", "The factor of sor, above 0 and below 2 (the best for the size)"},
      {"--out", "FILE", "Save the final field", FileUse::data_output},
      solution_plot_option,
  };
}

std::vector<Figure> solver_figures(Figure::Value sweeps, Figure::Value stop,
                                   Figure::Value residual) {
  return {{"sweeps", "Sweeps", sweeps},
          {"stop", "stop", stop},
          {"residual", "Residual (sum of squared changes)", residual, Figure::Kind::detail}};
}

host::Method read_method(const Arguments& arguments, std::span<const host::Method> offered) {
  if (!arguments.has("--method")) return host::Method::jacobi;
  std::vector<std::string_view> names;
  for (const host::Method method : offered) names.push_back(to_string(method));
  return offered[arguments.position("--method", names)];
}

Stopping read_stopping(const Arguments& arguments) {
  Stopping stopping{.rtol = read_rtol(arguments)};
  if (stopping.rtol) {  // It ends every solve by itself, so the defaults would only cut it short.
    stopping.tol2.reset();
    stopping.maxit = most_sweeps;
  }
  if (const auto tol2 = arguments.number("--tol2")) stopping.tol2 = tol2;
  stopping.maxit = arguments.integer("--maxit", 0, most_sweeps).value_or(stopping.maxit);
  return stopping;
}

std::int64_t read_check_every(const Arguments& arguments) {
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();  // A kernel's param.
  return arguments.integer("--check-every", 1, most).value_or(1);
}

std::optional<host::Size> read_size(const Arguments& arguments) {
  const std::vector<int> sides =
      arguments.dimensions("--size", 1, 3, "NXxNY or NXxNYxNZ such as 512x256, each from 1");
  if (sides.empty()) return std::nullopt;
  if (sides.size() == 3) return host::Size{sides[0], sides[1], sides[2]};
  return host::Size{sides.front(), sides.back()};
}

host::Precision read_precision(const Arguments& arguments, host::Precision otherwise) {
  const std::array names{to_string(host::Precision::f32), to_string(host::Precision::f64)};
  return arguments.choice<host::Precision>("--precision", names).value_or(otherwise);
}

Shape shape_of_field(const host::Size& size) {
  Shape shape{static_cast<std::size_t>(size.rows), static_cast<std::size_t>(size.columns)};
  if (size.planes) shape.insert(shape.begin(), static_cast<std::size_t>(*size.planes));
  return shape;
}

host::Size size_of_field(const Shape& shape) {
  const std::vector<std::int64_t> sides(shape.rbegin(), shape.rend());
  return {sides[0], sides[1], sides.size() == 3 ? std::optional(sides[2]) : std::nullopt};
}

}  // namespace weft::commands
