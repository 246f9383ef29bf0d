#include "host/solver.hpp"

#include <chrono>
#include <cmath>

#include "host/random.hpp"

namespace weft::host {
namespace {

template <class T>
T value_at(const Values& values, std::int64_t cell) {
  if (const auto* number = std::get_if<double>(&values)) return static_cast<T>(*number);
  if (const auto* random = std::get_if<Random>(&values)) return random_value(random->seed, cell);
  if (const auto* list = std::get_if<std::vector<float>>(&values)) return (*list)[cell];
  return static_cast<T>(std::get<std::vector<double>>(values)[cell]);
}

template <class T>
double sweep(const Problem& problem, T omega, std::vector<T>& u) {
  const auto [columns, rows, planes] = problem.size;
  const std::int64_t area = columns * rows;
  const bool jacobi = problem.method == Method::jacobi;
  double residual = 0;
  for (int color = 0; color < (jacobi ? 1 : 2); ++color) {
    const std::vector<T> old = u;
    for (std::int64_t i = 0; i < std::ssize(u); ++i) {
      const std::int64_t p = i / area, r = i % area / columns, c = i % columns;
      if (!jacobi && (p + r + c) % 2 != color) continue;
      const auto near = [&](bool inside, std::int64_t step) { return inside ? old[i + step] : 0; };
      T sum = near(r > 0, -columns);
      if (planes) sum = near(p > 0, -area) + near(p + 1 < *planes, area) + sum;
      sum = sum + near(r + 1 < rows, columns) + near(c > 0, -1) + near(c + 1 < columns, 1);
      const T g = T{1} / (planes ? 6 : 4) * (sum + value_at<T>(problem.source, i));
      u[i] = problem.method == Method::sor ? old[i] + omega * (g - old[i]) : g;
      const double change = u[i] - old[i];
      residual += change * change;
    }
  }
  return residual;
}

template <class T>
Solution solve_in(const Problem& problem) {
  std::vector<T> u(problem.size.cells());
  for (std::int64_t i = 0; i < std::ssize(u); ++i) u[i] = value_at<T>(problem.start, i);
  const auto omega = static_cast<T>(problem.omega.value_or(optimal_omega(problem.size)));
  Solution solution;
  const auto began = std::chrono::steady_clock::now();
  while (solution.sweeps < problem.maxit && solution.stop == Stop::maxit) {
    const double residual = solution.residuals.emplace_back(sweep(problem, omega, u));
    if (++solution.sweeps % problem.check_every == 0 && problem.tol2) {
      if (residual <= *problem.tol2) solution.stop = Stop::converged;
      if (!std::isfinite(residual)) solution.stop = Stop::diverged;
    }
    if (problem.interrupt != nullptr && *problem.interrupt) solution.stop = Stop::interrupted;
  }
  solution.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  solution.field = std::move(u);
  return solution;
}

}  // namespace

Solution solve(const Problem& problem) {
  check(problem);
  return problem.precision == Precision::f32 ? solve_in<float>(problem) : solve_in<double>(problem);
}

}  // namespace weft::host
