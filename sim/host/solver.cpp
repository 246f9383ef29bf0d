// When to sweep, and when to stop.
#include "host/solver.hpp"

#include <algorithm>
#include <cmath>

#include "base/computer.hpp"
#include "base/stopwatch.hpp"
#include "host/sweepers/blocked.hpp"
#include "host/sweepers/plain.hpp"
#include "host/threads.hpp"

namespace weft::host {
namespace {

bool is_checked(const Problem& problem, Index sweep) {
  return problem.tol2 && sweep % problem.check_every == 0;
}

/// Why the solver stops after this sweep, counted from 1, if it does.
std::optional<Stop> verdict(const Problem& problem, Index sweep, double residual) {
  const bool checked = is_checked(problem, sweep);
  const bool last = sweep == problem.maxit;
  if ((checked || last) && !std::isfinite(residual)) return Stop::diverged;
  if (checked && residual <= *problem.tol2) return Stop::converged;
  return last ? std::optional{Stop::maxit} : std::nullopt;
}

/// Whether the order of summing could decide on which side of tol2 the residual falls.
bool too_close_to_call(const Problem& problem, Index sweep, double residual) {
  constexpr double rounding = 1e-9;  // Relative. Two orders differ by about 1e-14.
  return is_checked(problem, sweep) &&
         std::abs(residual - *problem.tol2) < rounding * *problem.tol2;
}

/// Advances by a block of sweeps, or by as many of them as the plain loop would have done.
template <class T>
class BlockStepper {
 public:
  BlockStepper(const Problem& problem, Fields<T>& fields, int threads)
      : problem_(problem), fields_(fields), threads_(threads) {}

  void step(std::vector<double>& residuals) {
    const Index block = std::min(tiling_.sweeps, problem_.maxit - std::ssize(residuals));
    Index kept = 0;
    for (const double residual : sweeper_.look_ahead(block)) {
      const Index sweep = std::ssize(residuals) + 1;
      if (too_close_to_call(problem_, sweep, residual)) {
        keep(kept, block);
        residuals.push_back(sweep_plainly());
        return;
      }
      residuals.push_back(residual);
      ++kept;
      if (verdict(problem_, sweep, residual)) break;
    }
    keep(kept, block);
  }

 private:
  /// Takes the first `sweeps` of the block looked ahead, going over them again if that is not all.
  void keep(Index sweeps, Index block) {
    if (sweeps == 0) return;
    if (sweeps < block) sweeper_.look_ahead(sweeps);
    fields_.swap();
  }

  double sweep_plainly() {
    fields_.arrange(Order::natural);
    const double residual = plain_sweep(fields_, threads_);
    fields_.arrange(Order::transposed);
    return residual;
  }

  const Problem& problem_;
  Fields<T>& fields_;
  int threads_;
  Tiling tiling_ = choose_tiling(fields_.layout());
  BlockedSweeper<T> sweeper_{fields_, tiling_, threads_};
};

/// Calls `step`, which adds one residual or more, until there is a reason to stop.
template <class Step>
Solution iterate(const Problem& problem, Step step) {
  Solution solution;
  std::optional<Stop> stop;
  if (problem.maxit == 0) stop = Stop::maxit;
  const Stopwatch stopwatch;
  while (!stop && !(problem.interrupt != nullptr && *problem.interrupt)) {
    step(solution.residuals);
    solution.sweeps = std::ssize(solution.residuals);
    stop = verdict(problem, solution.sweeps, solution.residuals.back());
  }
  solution.seconds = stopwatch.seconds();
  solution.stop = stop.value_or(Stop::interrupted);
  return solution;
}

int useful_threads(const Problem& problem) {
  constexpr Index cells_worth_a_thread = 8192;
  const Layout layout{problem};
  const Index shares =
      uses_plain_loop(problem) ? layout.slabs * layout.rows : choose_tiling(layout).tiles();
  const int cores = default_threads();
  const Index offered = problem.threads == 0 ? cores : worthwhile_threads(problem.threads, cores);
  return static_cast<int>(
      std::min({offered, shares, divide_up(problem.size.cells(), cells_worth_a_thread)}));
}

template <class T>
Solution solve_in(const Problem& problem) {
  const int threads = useful_threads(problem);
  Fields<T> fields{problem, threads};
  Solution solution;
  if (uses_plain_loop(problem)) {
    solution = iterate(problem,
                       [&](auto& residuals) { residuals.push_back(plain_sweep(fields, threads)); });
  } else {
    BlockStepper<T> stepper{problem, fields, threads};
    solution = iterate(problem, [&](auto& residuals) { stepper.step(residuals); });
  }
  solution.field = fields.values();
  solution.threads = threads;
  return solution;
}

}  // namespace

double bytes_needed(const Problem& problem) {
  const Size& size = problem.size;
  const double answer = static_cast<double>(size.columns) * static_cast<double>(size.rows) *
                        static_cast<double>(size.planes.value_or(1)) *
                        static_cast<double>(cell_bytes(problem.precision));
  if (answer > 0x1p48) return (field_count(problem) + 1) * answer;  // A Layout could overflow.
  const Layout layout{problem};
  const Index workspace =
      uses_plain_loop(problem) ? 0 : workspace_bytes(layout, choose_tiling(layout));
  return answer + static_cast<double>(field_count(problem) * layout.bytes() +
                                      useful_threads(problem) * workspace);
}

Solution solve(const Problem& problem) {
  check(problem);
  return problem.precision == Precision::f32 ? solve_in<float>(problem) : solve_in<double>(problem);
}

}  // namespace weft::host
