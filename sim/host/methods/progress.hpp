// A solve on its way: its true residual, the history of that, and whether it is over.
#pragma once

#include <optional>

#include "base/stopwatch.hpp"
#include "host/backend/backend.hpp"

namespace weft::host {

struct Reading {
  double norm = 0;      ///< Of f - A u.
  double relative = 0;  ///< To that of the start.
  double rounding = 0;  ///< The norm of an error of about one last place in every cell of u.
};

template <class T>
class Progress {
 public:
  /// Measures the start, which may be the end too.
  Progress(const Problem& problem, Backend<T>& backend, const T* start);

  Index sweeps() const { return std::ssize(residuals); }
  const Reading& start() const { return start_; }

  /// Whether to sweep on. Notices Ctrl-C.
  bool goes_on();
  /// Applies `tol2` and `maxit` to the last of the residuals.
  void judge_residual();

  Reading measure(const T* u) const;
  bool is_within_rtol(const Reading& reading) const {
    return problem_.rtol && reading.relative <= *problem_.rtol;
  }
  /// Enters a reading of the present field in the history, and applies `rtol` to it.
  void judge(const Reading& reading);
  /// For a relative residual that was not measured.
  void estimate(Index sweep, double relative) { history_.push_back({sweep, relative}); }

  /// Stops the clock, then calls `field` for the final field, and measures that if need be.
  template <class FinalField>
  Solution finish(FinalField field) {
    const double seconds = stopwatch_.seconds();
    return solution_with(field(), seconds);
  }

  std::vector<double> residuals;
  std::optional<Stop> stop;

 private:
  void replace_estimate(double measured);
  Solution solution_with(const T* u, double seconds);

  const Problem& problem_;
  Backend<T>& backend_;
  Reading start_;
  Index judged_ = 0;  ///< The sweep of the last reading.
  std::vector<Measurement> history_;
  Stopwatch stopwatch_;
};

}  // namespace weft::host
