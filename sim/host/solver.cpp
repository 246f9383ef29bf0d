// Gives a problem its back end and its method.
#include "host/solver.hpp"

#include <algorithm>

#include "base/computer.hpp"
#include "host/methods/methods.hpp"
#include "host/methods/progress.hpp"
#include "host/sweepers/blocked.hpp"
#include "host/threads.hpp"

namespace weft::host {
namespace {

/// The parts into which the work can be cut.
Index shares_of(const Problem& problem) {
  if (!is_relaxation(problem.method)) return Grid{problem.size}.groups();
  const Layout layout{problem};
  return uses_plain_loop(problem) ? layout.slabs * layout.rows : choose_tiling(layout).tiles();
}

int useful_threads(const Problem& problem) {
  constexpr Index cells_worth_a_thread = 8192;
  const int cores = default_threads();
  const Index offered = problem.threads == 0 ? cores : worthwhile_threads(problem.threads, cores);
  return static_cast<int>(std::min(
      {offered, shares_of(problem), divide_up(problem.size.cells(), cells_worth_a_thread)}));
}

template <class T>
Solution solve_in(const Problem& problem) {
  const int threads = useful_threads(problem);
  const auto backend = cpu_backend<T>(problem, threads);
  Solution solution = is_relaxation(problem.method) ? relax(problem, *backend)
                                                    : conjugate_gradients(problem, *backend);
  solution.threads = threads;
  return solution;
}

template <class T>
double starting_residual_in(const Problem& problem) {
  const auto backend = cpu_backend<T>(problem, useful_threads(problem));
  return Progress<T>(problem, *backend, backend->array_of(problem.start)).start().norm;
}

/// Whether the CPU's back end must make its own copy of the source term, to read it as an array.
bool copies_source(const Problem& problem) {
  const Values& source = problem.source;
  if (std::holds_alternative<double>(source)) return false;
  return problem.precision == Precision::f32 ? !std::holds_alternative<std::vector<float>>(source)
                                             : !std::holds_alternative<std::vector<double>>(source);
}

}  // namespace

double bytes_needed(const Problem& problem) {
  const Size& size = problem.size;
  const double answer = static_cast<double>(size.columns) * static_cast<double>(size.rows) *
                        static_cast<double>(size.planes.value_or(1)) *
                        static_cast<double>(cell_bytes(problem.precision));
  const double arrays = (method_arrays(problem) + (copies_source(problem) ? 1 : 0)) * answer;
  if (!is_relaxation(problem.method)) return arrays;                // The answer is one of them.
  if (answer > 0x1p48) return (field_count(problem) + 1) * answer;  // A Layout could overflow.
  const Layout layout{problem};
  const Index workspace =
      uses_plain_loop(problem) ? 0 : workspace_bytes(layout, choose_tiling(layout));
  return answer + arrays +
         static_cast<double>(field_count(problem) * layout.bytes() +
                             useful_threads(problem) * workspace);
}

double starting_residual(const Problem& problem) {
  return problem.precision == Precision::f32 ? starting_residual_in<float>(problem)
                                             : starting_residual_in<double>(problem);
}

Solution solve(const Problem& problem) {
  check(problem);
  return problem.precision == Precision::f32 ? solve_in<float>(problem) : solve_in<double>(problem);
}

}  // namespace weft::host
