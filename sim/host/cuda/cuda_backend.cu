// The back end on a GPU. All its work is queued in order on one stream.
#include <algorithm>
#include <string>
#include <vector>

#include "host/backend/verdict.hpp"
#include "host/cuda/pass_kernel.cuh"
#include "host/cuda/runtime.cuh"
#include "host/cuda/sweep_kernel.cuh"
#include "host/field/values.hpp"

namespace weft::host {
namespace {

/// Copies the cells of each line, and none of its padding. Strides are in cells.
template <class T>
void copy_lines(const Grid& grid, const T* from, Index from_stride, T* to, Index to_stride) {
  constexpr Index long_line = 1 << 20;  // CUDA limits the stride of a two-dimensional copy.
  const std::size_t bytes = grid.columns * sizeof(T);
  if (from_stride == to_stride) {
    must(cudaMemcpy(to, from, grid.lines() * bytes, cudaMemcpyDefault));
  } else if (grid.columns < long_line) {
    must(cudaMemcpy2D(to, to_stride * sizeof(T), from, from_stride * sizeof(T), bytes, grid.lines(),
                      cudaMemcpyDefault));
  } else {
    for (Index line = 0; line < grid.lines(); ++line) {
      must(cudaMemcpy(to + line * to_stride, from + line * from_stride, bytes, cudaMemcpyDefault));
    }
  }
}

template <class T>
class CudaBackend final : public Backend<T> {
 public:
  explicit CudaBackend(const Problem& problem) : problem_(problem) {
    if (const auto* number = std::get_if<double>(&problem.source)) {
      source_.number = static_cast<T>(*number);
    } else {
      source_.cells = array_of(problem.source);
    }
  }

  T* zeros() override { return arrays_.emplace_back(zeros_on_card<T>(array_cells())).get(); }

  T* array_of(const Values& values) override {
    const auto* given = std::get_if<std::vector<T>>(&values);
    const auto made = given != nullptr ? std::vector<T>{} : cells_of<T>(values, problem_.size);
    T* array = zeros();
    copy_lines(grid_, (given != nullptr ? *given : made).data(), grid_.columns, array,
               grid_.row_stride);
    return array;
  }

  SourceTerm<T> source() const override { return source_; }

  void copy(const T* from, T* to) override {
    must(cudaMemcpy(to, from, array_cells() * sizeof(T), cudaMemcpyDeviceToDevice));
  }

  /// Here the array does stay as it is.
  std::vector<T> take(const T* array) override {
    std::vector<T> cells = zeroed_cells<T>(grid_.cells());
    copy_lines(grid_, array, grid_.row_stride, cells.data(), grid_.columns);
    return cells;
  }

  void begin(const Tally& tally) override {
    must(cudaMemcpy(tally_.get(), &tally, sizeof tally, cudaMemcpyHostToDevice));
  }

  void run(const Pass<T>& pass) override {
    const auto launch = [&](const auto& one) {
      run_pass<<<grid_.groups(), block_threads>>>(one, grid_, {grid_, block_threads}, meeting());
    };
    std::visit(launch, pass);
    must(cudaGetLastError());
  }

  /// One color of a sweep.
  void sweep(const T* from, T* to, int color) {
    const SweepJob<T> job{grid_, problem_.method, omega_, source_, from, to, color};
    const auto kernel = grid_.solid ? sweep_streamed<T, true> : sweep_streamed<T, false>;
    kernel<<<tiles_.count, block_threads>>>(job, tiles_, meeting());
    must(cudaGetLastError());
  }

  Tally end() override {
    Tally tally;
    must(cudaMemcpy(&tally, tally_.get(), sizeof tally, cudaMemcpyDeviceToHost));
    return tally;
  }

  Index batch_sweeps() const override {
    constexpr Index updates = Index{1} << 32;  // Some tens of milliseconds on a large card.
    return std::clamp<Index>(updates / array_cells(), 1, longest_batch);
  }

  std::unique_ptr<Sweeper<T>> sweeper() override;

 private:
  Index array_cells() const { return grid_.lines() * grid_.row_stride; }
  Meeting meeting() const { return {tally_.get(), by_block_.get(), arrived_.get()}; }

  const Problem& problem_;
  Grid grid_ = card_grid(problem_);
  Tiles tiles_ = streamed_tiles<T>(grid_);
  T omega_ = static_cast<T>(problem_.omega.value_or(optimal_omega(problem_.size)));
  std::vector<OnCard<T>> arrays_;
  SourceTerm<T> source_;
  OnCard<Tally> tally_ = zeros_on_card<Tally>(1);
  OnCard<double> by_block_ =
      zeros_on_card<double>(std::max<Index>(most_pass_sums * grid_.groups(), tiles_.count));
  OnCard<unsigned> arrived_ = zeros_on_card<unsigned>(1);
};

/// Each color of a sweep writes the next array of a ring. The ring is one longer than a sweep, so
/// the field before the last sweep is still there if that sweep is too close to call.
template <class T>
class CudaSweeper final : public Sweeper<T> {
 public:
  CudaSweeper(const Problem& problem, CudaBackend<T>& backend)
      : problem_(problem), backend_(backend), ring_{backend.array_of(problem.start)} {
    while (std::ssize(ring_) < ring_arrays(problem.method)) ring_.push_back(backend.zeros());
    backend.begin({.halted = true});
    backend.sweep(array(0), array(1), 0);  // CUDA loads a kernel at first use, which is no sweep.
  }

  void advance(std::vector<double>& residuals, Index until) override {
    const Index done = std::ssize(residuals);
    const Index colors = std::ssize(ring_) - 1;
    const Index sweeps = std::min(until - done, backend_.batch_sweeps());
    backend_.begin(tally_after(problem_, done));
    for (Index step = 0; step < sweeps * colors; ++step) {
      backend_.sweep(array(step), array(step + 1), static_cast<int>(step % colors));
    }
    const Tally tally = backend_.end();
    current_ += tally.logged * colors;
    residuals.insert(residuals.end(), tally.residuals.data(),
                     tally.residuals.data() + tally.logged);
    if (too_close_to_call(problem_, tally.sweeps, residuals.back())) {
      residuals.back() = plain_residual(problem_, backend_.take(array(-colors)));
    }
  }

  const T* field() override { return array(0); }
  void set_field(const T* from) override { backend_.copy(from, array(0)); }

 private:
  T* array(Index steps_ahead) const { return ring_[(current_ + steps_ahead) % std::ssize(ring_)]; }

  const Problem& problem_;
  CudaBackend<T>& backend_;
  std::vector<T*> ring_;
  Index current_ = 0;
};

template <class T>
std::unique_ptr<Sweeper<T>> CudaBackend<T>::sweeper() {
  return std::make_unique<CudaSweeper<T>>(problem_, *this);
}

std::string cuda_version(int number) {
  return std::to_string(number / 1000) + "." + std::to_string(number % 1000 / 10);
}

void check_driver() {
  int driver = 0;
  must(cudaDriverGetVersion(&driver));
  if (driver == 0) {
    fail_no_card("this computer has no NVIDIA driver", "install one, or use --device cpu");
  }
  int cards = 0;
  const cudaError_t status = cudaGetDeviceCount(&cards);
  if (status == cudaSuccess && cards > 0) return;
  cudaGetLastError();
  if (status == cudaErrorInsufficientDriver) {
    fail_no_card("the NVIDIA driver is for CUDA " + cuda_version(driver) +
                     ", but this Weft was built with " + cuda_version(CUDART_VERSION),
                 "update the driver, or build Weft with an older toolkit");
  }
  const bool none = status == cudaSuccess || status == cudaErrorNoDevice;
  fail_no_card(none ? "the NVIDIA driver finds no card" : cudaGetErrorString(status),
               "look at what `nvidia-smi` shows, and at CUDA_VISIBLE_DEVICES");
}

}  // namespace

Card find_card() {
  check_driver();
  cudaDeviceProp properties;
  must(cudaGetDeviceProperties(&properties, 0));
  std::size_t free = 0;
  std::size_t total = 0;
  must(cudaMemGetInfo(&free, &total));
  cudaFuncAttributes unused;
  if (const cudaError_t status = cudaFuncGetAttributes(&unused, sweep_streamed<float, false>)) {
    cudaGetLastError();
    fail_no_card(std::string("the ") + properties.name +
                     " cannot run the kernels of this build: " + cudaGetErrorString(status),
                 "build Weft with -DCMAKE_CUDA_ARCHITECTURES=" +
                     std::to_string(10 * properties.major + properties.minor));
  }
  return {properties.name, static_cast<double>(free)};
}

template <class T>
std::unique_ptr<Backend<T>> cuda_backend(const Problem& problem) {
  return std::make_unique<CudaBackend<T>>(problem);
}

template std::unique_ptr<Backend<float>> cuda_backend(const Problem&);
template std::unique_ptr<Backend<double>> cuda_backend(const Problem&);

}  // namespace weft::host
