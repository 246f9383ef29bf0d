#include "commands/host/host_solve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "commands/shared/poisson/convergence.hpp"
#include "commands/shared/poisson/poisson_options.hpp"
#include "commands/solve/solve.hpp"

namespace weft::commands {
namespace {

constexpr host::Size default_size{512, 512};

/// A field sets the size if nothing has yet, and must agree with it otherwise.
void fit_size(const Array& field, const std::string& name, std::optional<host::Size>& size) {
  if ((field.shape.size() != 2 && field.shape.size() != 3) || field.size() == 0) {
    fail(Code{"wrong-shape"}, {},
         "{} has shape {}, but a field has rows and columns, and in 3-D planes too", name,
         shape_text(field.shape));
  }
  if (!size) size = size_of_field(field.shape);
  if (field.shape == shape_of_field(*size)) return;
  throw Error(error(Code{"wrong-shape"}, {}, "{} has shape {}, but a field of {} needs {}", name,
                    shape_text(field.shape), to_string(*size), shape_text(shape_of_field(*size)))
                  .with_note("a shape ends with the columns, while a size starts with them"));
}

host::Values load_values(const Data& data, std::string_view role, host::Precision precision,
                         std::optional<host::Size>& size, DataReader& reader) {
  const bool single = precision == host::Precision::f32;
  const Array values = reader.load_as(element_type_of(precision), data, role);
  if (values.shape.empty()) return values.at(0);
  fit_size(values, name_of(data, role), size);
  return single ? host::Values(values.values<float>()) : host::Values(values.values<double>());
}

Diagnostic divergence(const host::Solution& solution) {
  return error(Code{"diverged"}, {}, "the residual of sweep {} is not finite", solution.sweeps)
      .with_note("u0 or f holds a value that is not finite, or too large for the precision");
}

/// Whether it stopped because its changes were too small to square. Squares are taken in f64, where
/// that of any f32 has room.
bool underflowed(const host::Problem& problem, const host::Solution& solution) {
  using Limits = std::numeric_limits<double>;
  const auto* cells = std::get_if<std::vector<double>>(&solution.field);
  if (cells == nullptr || solution.stop != host::Stop::converged || problem.tol2 >= Limits::min())
    return false;
  if (problem.rtol) return false;  // The true residual then has the last word.
  const auto [least, most] = std::ranges::minmax(*cells);
  const double largest = std::max(-least, most);
  return largest > 0 && largest * Limits::epsilon() < std::sqrt(Limits::denorm_min());
}

/// What there is to say about how the solve ended.
std::optional<Diagnostic> remark_on(const host::Problem& problem, const host::Solution& solution) {
  if (solution.stop == host::Stop::diverged) return divergence(solution);
  if (auto remark =
          remark_on_rtol(problem, solution.stop, solution.sweeps, solution.relative_residual))
    return remark;
  if (!underflowed(problem, solution)) return std::nullopt;
  return warning(Code{"early-stop"}, {},
                 "the residual of sweep {} underflowed in f64, so the field may not have converged",
                 solution.sweeps)
      .with_note("scale u0 and f up, or ask for exactly maxit sweeps with `--tol2 -1`");
}

}  // namespace

Array HostResult::field() const {
  return std::visit(
      [&](const auto& cells) { return Array::of(cells, shape_of_field(problem.size)); },
      solution.field);
}

HostResult solve_on_host(const HostRequest& request, FileLedger& files) {
  DataReader reader{files};
  HostResult result{.problem = request.settings};
  host::Problem problem = request.settings;
  std::optional<host::Size> size = request.size;
  const auto values = [&](const Data& data, std::string_view role) {
    return load_values(data, role, problem.precision, size, reader);
  };
  problem.start = request.start ? values(*request.start, "u0") : default_start;
  problem.source = values(request.source, "f");
  const host::Boundary boundary = load_boundary(request.boundary, problem.precision, size, reader);
  result.diagnostics = std::move(reader.notes);
  problem.size = result.problem.size = size.value_or(default_size);
  host::fold_boundary(boundary, problem);
  result.solution = host::solve(problem);
  if (auto remark = remark_on(problem, result.solution)) result.diagnostics.push_back(*remark);
  return result;
}

}  // namespace weft::commands
