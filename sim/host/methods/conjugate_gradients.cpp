// Conjugate gradients keep their residual r by a recurrence, and rounding parts it from the true
// f - A u: r goes on falling when the field has stopped improving. So r only says when to look. The
// field is measured whenever r has fallen to a quarter, or is within `rtol`, and only a measurement
// can say "converged". Where r is found far below the truth, the method restarts from the truth.
// If it gets there again with nothing gained, it has stalled.
#include <algorithm>
#include <cmath>
#include <limits>

#include "host/backend/verdict.hpp"
#include "host/methods/methods.hpp"
#include "host/methods/progress.hpp"

namespace weft::host {
namespace {

template <class T>
class ConjugateGradients {
 public:
  ConjugateGradients(const Problem& problem, Backend<T>& backend)
      : problem_(problem), backend_(backend) {}

  Solution solve() {
    if (progress_.goes_on()) restart(progress_.start());
    while (progress_.goes_on()) {
      iterate();
      if (tally_.halted && !progress_.stop) review();
    }
    return progress_.finish([&] { return field_.u; });
  }

 private:
  /// The pipelined form's recurrences for z, w and s feed their errors to one another, and so to r.
  /// Working them out anew takes no sum. In f32, doing it only every 8 iterations lets r drift from
  /// the truth by several times the field's own floor.
  static constexpr Index refresh_every = sizeof(T) == 4 ? 2 : 8;

  void queue_iteration(Index done) {
    if (!pipelined_) {
      backend_.run(passes::Turn<T>{r_, p_});
      backend_.run(passes::Aim<T>{p_, s_});
      backend_.run(passes::Step<T>{field_, p_, s_, r_});
      return;
    }
    if (done % refresh_every == 0) queue_refresh();
    backend_.run(passes::Multiply<T>{w_, q_});
    backend_.run(passes::PipelinedStep<T>{field_, q_, r_, p_, s_, w_, z_});
  }

  void queue_refresh() {
    backend_.run(passes::Multiply<T>{p_, s_});
    backend_.run(passes::Multiply<T>{s_, z_});
    backend_.run(passes::Multiply<T>{r_, w_});
  }

  void iterate() {
    tally_.halted = false;
    tally_.residual.reset();
    backend_.begin(tally_);
    queue_iteration(progress_.sweeps());
    tally_ = backend_.end();
    if (!tally_.residual) return;  // It broke down.
    progress_.residuals.push_back(*tally_.residual);
    const double norm = norm_of(tally_.gamma);
    progress_.estimate(progress_.sweeps(), norm == 0 ? 0 : norm / progress_.start().norm);
    progress_.judge_residual();
  }

  void review() {
    const Reading reading = progress_.measure(field_.u);
    progress_.judge(reading);
    if (progress_.stop) return;
    // Independent errors add as squares, so removing all of such an r would gain less than 1%.
    const bool adrift = norm_of(tally_.gamma) <= reading.norm / 8;
    const bool has_tolerance = problem_.rtol || problem_.tol2 >= 0;
    if (adrift && has_tolerance && !progress_.is_within_rtol(reading) &&
        reading.norm > 0.9 * restart_norm_) {
      progress_.stop = Stop::stalled;
    } else if (adrift || tally_.broke_down || !std::isfinite(tally_.gamma)) {
      restart(reading);
    } else {
      set_thresholds(reading);
    }
  }

  void restart(const Reading& reading) {
    using Limits = std::numeric_limits<T>;
    const int exponent =
        std::clamp(std::ilogb(reading.norm), Limits::min_exponent, Limits::max_exponent - 2);
    field_.unit = std::ldexp(T{1}, exponent);
    restart_norm_ = reading.norm;
    backend_.begin(tally_after(problem_, progress_.sweeps()));
    backend_.run(passes::Restart<T>{field_, backend_.source(), std::ldexp(1.0, -exponent), r_, p_});
    if (pipelined_) {
      queue_refresh();
      backend_.run(passes::Aim<T>{r_, w_});  // The first direction is r.
    }
    tally_ = backend_.end();
    set_thresholds(reading);
  }

  void set_thresholds(const Reading& reading) {
    tally_.review_gamma = tally_.gamma / 16;
    if (!problem_.rtol) return;
    const double target = *problem_.rtol * progress_.start().norm / field_.unit;
    // Where r has promised too much, it must fall by as much as the field fell short, or by 2%.
    const double shortfall = *problem_.rtol / reading.relative;
    const bool promised = tally_.gamma <= target * target && shortfall < 1;
    tally_.target_gamma =
        promised ? tally_.gamma * std::min(shortfall * shortfall, 0.96) : target * target;
  }

  double norm_of(double gamma) const { return std::sqrt(gamma) * field_.unit; }

  const Problem& problem_;
  Backend<T>& backend_;
  bool pipelined_ = problem_.method == Method::pipelined_cg;
  CarriedField<T> field_{backend_.array_of(problem_.start), backend_.zeros(), 1};
  T* r_ = backend_.zeros();
  T* p_ = backend_.zeros();
  T* s_ = backend_.zeros();
  T* w_ = pipelined_ ? backend_.zeros() : nullptr;
  T* z_ = pipelined_ ? backend_.zeros() : nullptr;
  T* q_ = pipelined_ ? backend_.zeros() : nullptr;
  Tally tally_;
  double restart_norm_ = 0;
  Progress<T> progress_{problem_, backend_, field_.u};
};

}  // namespace

template <class T>
Solution conjugate_gradients(const Problem& problem, Backend<T>& backend) {
  return ConjugateGradients<T>{problem, backend}.solve();
}

template Solution conjugate_gradients(const Problem&, Backend<float>&);
template Solution conjugate_gradients(const Problem&, Backend<double>&);

}  // namespace weft::host
