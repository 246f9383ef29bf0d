#include "host/sweepers/cpu_sweeper.hpp"

#include <algorithm>
#include <optional>

#include "host/backend/verdict.hpp"
#include "host/sweepers/blocked.hpp"
#include "host/sweepers/plain.hpp"

namespace weft::host {
namespace {

/// Advances by a block of sweeps, or by as many of them as the plain loop would have done.
template <class T>
class BlockStepper {
 public:
  BlockStepper(const Problem& problem, Fields<T>& fields, int threads)
      : problem_(problem), fields_(fields), threads_(threads) {}

  void step(std::vector<double>& residuals, Index until) {
    const Index block = std::min(tiling_.sweeps, until - std::ssize(residuals));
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

template <class T>
class CpuSweeper final : public Sweeper<T> {
 public:
  CpuSweeper(const Problem& problem, int threads, T* shown)
      : fields_(problem, threads), threads_(threads), shown_(shown) {
    if (!uses_plain_loop(problem)) blocks_.emplace(problem, fields_, threads);
  }

  void advance(std::vector<double>& residuals, Index until) override {
    if (blocks_) return blocks_->step(residuals, until);
    residuals.push_back(plain_sweep(fields_, threads_));
  }

  const T* field() override {
    fields_.copy_to(shown_, threads_);
    return shown_;
  }
  void set_field(const T* array) override { fields_.copy_from(array, threads_); }

 private:
  Fields<T> fields_;
  int threads_;
  T* shown_;
  std::optional<BlockStepper<T>> blocks_;
};

}  // namespace

template <class T>
std::unique_ptr<Sweeper<T>> cpu_sweeper(const Problem& problem, int threads, T* shown) {
  return std::make_unique<CpuSweeper<T>>(problem, threads, shown);
}

template std::unique_ptr<Sweeper<float>> cpu_sweeper(const Problem&, int, float*);
template std::unique_ptr<Sweeper<double>> cpu_sweeper(const Problem&, int, double*);

}  // namespace weft::host
