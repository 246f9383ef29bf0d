#include "commands/shared/poisson_options.hpp"

#include <array>

namespace weft::commands {

Options poisson_options() {
  return {
      {"--u0", "FILE|NUMBER", "The starting field, as .npy or CSV (seeded random values)",
       FileUse::data_input},
      {"--f", "FILE|NUMBER", "The source term (1)", FileUse::data_input},
      {"--tol2", "X", "Stop once the sum of squared changes is no more than this (0)"},
      {"--maxit", "N", "Stop after this many sweeps (50)"},
      {"--check-every", "K", "Test convergence every K sweeps (1)"},
      {"--method", "jacobi|rbgs|sor", "Jacobi, red-black Gauss-Seidel or over-relaxation (jacobi)"},
      {"--omega", "X", "The factor of sor, above 0 and below 2 (the best for the size)"},
      {"--out", "FILE", "Save the final field", FileUse::data_output},
  };
}

std::vector<Figure> solver_figures(Figure::Value sweeps, Figure::Value stop,
                                   Figure::Value residual) {
  return {{"sweeps", "Sweeps", sweeps},
          {"stop", "stop", stop},
          {"residual", "Residual (sum of squared changes)", residual, Figure::Kind::detail}};
}

host::Method read_method(const Arguments& arguments) {
  using enum host::Method;
  const std::array names{to_string(jacobi), to_string(rbgs), to_string(sor)};
  return arguments.choice<host::Method>("--method", names).value_or(jacobi);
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

}  // namespace weft::commands
