#include <algorithm>
#include <deque>

#include "host/backend/backend.hpp"
#include "host/field/values.hpp"
#include "host/simd/pass_loops.hpp"
#include "host/sweepers/cpu_sweeper.hpp"
#include "host/threads.hpp"

namespace weft::host {
namespace {

template <class T>
class CpuBackend final : public Backend<T> {
 public:
  CpuBackend(const Problem& problem, int threads) : problem_(problem), threads_(threads) {
    if (const auto* number = std::get_if<double>(&problem.source)) {
      source_.number = static_cast<T>(*number);
    } else {
      const auto* cells = std::get_if<std::vector<T>>(&problem.source);
      source_.cells = cells != nullptr ? cells->data() : array_of(problem.source);
    }
  }

  T* zeros() override { return arrays_.emplace_back(zeroed_cells<T>(grid_.cells())).data(); }
  T* array_of(const Values& values) override {
    return arrays_.emplace_back(cells_of<T>(values, problem_.size)).data();
  }
  SourceTerm<T> source() const override { return source_; }
  void copy(const T* from, T* to) override { std::copy_n(from, grid_.cells(), to); }
  std::vector<T> take(const T* array) override {
    return std::move(
        *std::ranges::find_if(arrays_, [&](const auto& cells) { return cells.data() == array; }));
  }

  void begin(const Tally& tally) override { tally_ = tally; }
  void run(const Pass<T>& pass) override {
    if (tally_.halted) return;
    on_each_thread(threads_, [&](int thread) {
      run_groups(pass, {grid_, Cut{grid_.groups(), threads_}.part(thread), tally_.coefficients,
                        by_group_.data()});
    });
    std::visit([&](const auto& one) { finish(one); }, pass);
  }
  Tally end() override { return tally_; }

  std::unique_ptr<Sweeper<T>> sweeper() override {
    return cpu_sweeper<T>(problem_, threads_, zeros());
  }

 private:
  template <class OnePass>
  void finish(const OnePass& /*pass*/) {
    if constexpr (sums_of<OnePass> != 0) {
      Sums<sums_of<OnePass>> sums;
      for (std::size_t sum = 0; sum < sums.size(); ++sum) {
        sums[sum] = ordered_sum(&by_group_[sum * grid_.groups()], grid_.groups());
      }
      OnePass::finish(sums, tally_);
    }
  }

  const Problem& problem_;
  int threads_;
  Grid grid_{problem_.size};
  std::deque<std::vector<T>> arrays_;
  SourceTerm<T> source_;
  Tally tally_;
  std::vector<double> by_group_ = std::vector<double>(most_pass_sums * grid_.groups());
};

}  // namespace

template <class T>
std::unique_ptr<Backend<T>> cpu_backend(const Problem& problem, int threads) {
  return std::make_unique<CpuBackend<T>>(problem, threads);
}

template std::unique_ptr<Backend<float>> cpu_backend(const Problem&, int);
template std::unique_ptr<Backend<double>> cpu_backend(const Problem&, int);

}  // namespace weft::host
