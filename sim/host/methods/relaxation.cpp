// Measuring the true residual costs several sweeps, so a relaxation leaps from one measurement to
// the next, by an eighth of the sweeps that it has done. A leap that lands within `rtol` may have
// passed the sweep to stop at. It is taken back, and tried again at half the length.
#include <algorithm>

#include "host/methods/floor_watch.hpp"
#include "host/methods/methods.hpp"
#include "host/methods/progress.hpp"

namespace weft::host {
namespace {

template <class T>
class Relaxation {
 public:
  Relaxation(const Problem& problem, Backend<T>& backend) : problem_(problem), backend_(backend) {}

  Solution solve() {
    if (problem_.rtol) backend_.copy(sweeper_->field(), kept_);
    if (problem_.rtol || problem_.wants_history) {
      while (progress_.goes_on()) leap();
    } else {
      sweep_until(problem_.maxit);
    }
    return progress_.finish([&] { return sweeper_->field(); });
  }

 private:
  void sweep_until(Index sweep) {
    while (progress_.sweeps() < sweep && progress_.goes_on()) {
      sweeper_->advance(progress_.residuals, sweep);
      progress_.judge_residual();
    }
  }

  void leap() {
    const Index from = progress_.sweeps();
    const Index every = problem_.check_every;
    const Index length = std::max<Index>(std::min(from / 8, longest_leap_) / every, 1) * every;
    sweep_until(from + std::min(length, problem_.maxit - from));
    if (progress_.stop == Stop::interrupted) return;

    const T* field = sweeper_->field();
    const Reading reading = progress_.measure(field);
    const bool within = progress_.is_within_rtol(reading);
    if (within && progress_.sweeps() - from > every) return go_back_to(from);
    progress_.judge(reading);
    if (!problem_.rtol || progress_.stop) return;
    if (floor_.has_stalled(progress_.sweeps(), reading)) progress_.stop = Stop::stalled;
    backend_.copy(field, kept_);
  }

  void go_back_to(Index sweep) {
    longest_leap_ = (progress_.sweeps() - sweep) / 2;
    sweeper_->set_field(kept_);
    progress_.residuals.resize(sweep);
    progress_.stop.reset();
  }

  const Problem& problem_;
  Backend<T>& backend_;
  std::unique_ptr<Sweeper<T>> sweeper_ = backend_.sweeper();
  T* kept_ = problem_.rtol ? backend_.zeros() : nullptr;  ///< The field before the leap.
  FloorWatch floor_{problem_};
  Index longest_leap_ = floor_.longest_leap();
  Progress<T> progress_{problem_, backend_, sweeper_->field()};
};

}  // namespace

template <class T>
Solution relax(const Problem& problem, Backend<T>& backend) {
  return Relaxation<T>{problem, backend}.solve();
}

template Solution relax(const Problem&, Backend<float>&);
template Solution relax(const Problem&, Backend<double>&);

}  // namespace weft::host
