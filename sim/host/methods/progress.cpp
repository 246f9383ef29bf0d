#include "host/methods/progress.hpp"

#include <cmath>
#include <limits>

#include "host/backend/verdict.hpp"

namespace weft::host {

template <class T>
Progress<T>::Progress(const Problem& problem, Backend<T>& backend, const T* start)
    : problem_(problem), backend_(backend) {
  start_ = measure(start);
  if (start_.norm != 0 && std::isfinite(start_.norm)) start_.relative = 1;
  if (problem.maxit == 0) stop = Stop::maxit;
  judge(start_);
  stopwatch_ = {};
}

template <class T>
bool Progress<T>::goes_on() {
  if (problem_.progress && !residuals.empty())
    problem_.progress(sweeps(), residuals.back(), history_.back());
  if (!stop && problem_.interrupt != nullptr && *problem_.interrupt) stop = Stop::interrupted;
  return !stop;
}

template <class T>
void Progress<T>::judge_residual() {
  stop = verdict(problem_, sweeps(), residuals.back());
}

// A square that underflowed would pass for convergence, and one that overflowed for divergence. So
// a sum near either end of f64 is taken again, of values scaled by a power of two.
template <class T>
Reading Progress<T>::measure(const T* u) const {
  const auto sums_at = [&](double scale) {
    backend_.begin({});
    backend_.run(passes::Measure<T>{u, backend_.source(), scale});
    return backend_.end().sums;
  };
  Sums<2> sums = sums_at(1);
  const double scale = sums[0] < 0x1p-600 ? 0x1p600 : std::isinf(sums[0]) ? 0x1p-600 : 1;
  if (scale != 1) sums = sums_at(scale);

  using Limits = std::numeric_limits<T>;
  const double norm = std::sqrt(sums[0]) / scale;
  const auto cells = static_cast<double>(problem_.size.cells());
  return {.norm = norm,
          .relative = norm == 0 ? 0 : norm / start_.norm,
          .rounding = Limits::epsilon() * std::sqrt(sums[1]) / scale +
                      Limits::denorm_min() * std::sqrt(cells)};
}

template <class T>
void Progress<T>::judge(const Reading& reading) {
  if (!history_.empty() && history_.back().sweep == sweeps()) replace_estimate(reading.relative);
  judged_ = sweeps();
  history_.push_back({judged_, reading.relative});
  if (stop && stop != Stop::maxit) return;
  // With `tol2` alone a relaxation goes by its changes, whether it was measured or not.
  const bool heeded = problem_.rtol || !is_relaxation(problem_.method);
  const bool tested = stop || judged_ % problem_.check_every == 0;
  if (heeded && !std::isfinite(reading.norm)) stop = Stop::diverged;
  if (tested && is_within_rtol(reading)) stop = Stop::converged;
}

// What the last estimate missed is rounding, which those since the last reading missed too.
// Independent errors add as squares.
template <class T>
void Progress<T>::replace_estimate(double measured) {
  const double missed = std::pow(measured, 2) - std::pow(history_.back().relative_residual, 2);
  history_.pop_back();
  if (!is_finite_and_above(missed, 0)) return;
  for (auto it = history_.rbegin(); it != history_.rend() && it->sweep > judged_; ++it)
    it->relative_residual = std::hypot(it->relative_residual, std::sqrt(missed));
}

template <class T>
Solution Progress<T>::solution_with(const T* u, double seconds) {
  if (judged_ != sweeps()) judge(measure(u));
  return {.field = backend_.take(u),
          .sweeps = sweeps(),
          .stop = *stop,
          .residuals = std::move(residuals),
          .relative_residual = history_.back().relative_residual,
          .history = std::move(history_),
          .seconds = seconds};
}

template class Progress<float>;
template class Progress<double>;

}  // namespace weft::host
