// Three Jacobi kernels against the card's own copying, and then whole solves against the CPU's.
// Each kernel gets the best of several shapes; `--all` shows every one. Exits with 1 if fields
// differ.
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>

#include "base/computer.hpp"
#include "base/stopwatch.hpp"
#include "benchmarks/cuda_bench_rivals.cuh"
#include "benchmarks/interleaved.hpp"
#include "host/cuda/runtime.cuh"
#include "host/field/values.hpp"

namespace weft::bench {
namespace {

constexpr int rounds = 5;
const std::vector<Size> large_sizes{{16384, 16384}, {640, 640, 640}};

template <class T>
constexpr Precision precision_of = sizeof(T) == 4 ? Precision::f32 : Precision::f64;

/// Jacobi sweeps of a random field whose rows need no padding.
template <class T, bool solid>
class KernelRace {
 public:
  explicit KernelRace(const Size& size)
      : problem_{.size = size, .precision = precision_of<T>, .start = Random{1}, .maxit = 1} {
    const std::vector<T> start = cells_of<T>(problem_.start, size);
    must(cudaMemcpy(from_.get(), start.data(), bytes_, cudaMemcpyDefault));
  }

  void run(bool show_all) {
    const std::vector<Entry> kinds[]{plain(), shared(), streamed()};
    std::vector<Contender> finalists{timed(
        [&] { must(cudaMemcpyAsync(to_.get(), from_.get(), bytes_, cudaMemcpyDeviceToDevice)); })};
    const auto wanted = std::get<std::vector<T>>(solve(problem_).field);
    for (const std::vector<Entry>& entries : kinds) {
      const Entry& best = fastest(entries, show_all);
      if (field_after(best) != wanted) throw std::runtime_error{best.name + " gives another field"};
      finalists.push_back(timed(best.launch));
    }
    const std::vector<double> rates = interleaved_medians(finalists, rounds);
    std::printf("%-13s%-5s%7.0f", to_string(problem_.size).c_str(),
                to_string(problem_.precision).data(), rates[0]);
    for (int kind = 1; kind <= 3; ++kind) {
      std::printf("%9.0f %3.0f%%", rates[kind], 100 * rates[kind] / rates[0]);
    }
    std::printf("\n");
  }

 private:
  using Kernel = void (*)(SweepJob<T>, Tiles, Meeting);
  struct Entry {
    std::string name;
    std::function<void()> launch;
  };

  Entry entry(const char* kind, Kernel kernel, const Tiles& tiles, unsigned blocks,
              int shared_bytes = 0) const {
    blocks = std::min(blocks, tiles.count);
    char name[100];
    std::snprintf(name, sizeof name, "%s, %d x %d threads, runs of %d, %u blocks", kind,
                  1 << tiles.column_bits, 1 << tiles.row_bits, tiles.run, blocks);
    must(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 60 << 10));
    const SweepJob<T> job{grid_, Method::jacobi, 1, {nullptr, 1}, from_.get(), to_.get(), 0};
    const Meeting meeting{tally_.get(), by_block_.get(), arrived_.get()};
    return {name, [=] { kernel<<<blocks, block_threads, shared_bytes>>>(job, tiles, meeting); }};
  }

  Tiles tiles(int widest, int tallest, int run) const {
    return {grid_, Packet<T>::size, widest, tallest, run};
  }

  std::vector<Entry> plain() const {
    std::vector<Entry> entries;
    for (const auto [widest, tallest] : {std::pair{32, 8}, {32, 4}, {32, 2}, {16, 4}, {256, 8}}) {
      for (const unsigned blocks : block_counts) {
        entries.push_back(entry("plain", sweep_plain<T, solid>, tiles(widest, tallest, 1), blocks));
      }
    }
    return entries;
  }

  std::vector<Entry> shared() const {
    std::vector<Entry> entries;
    const std::pair<int, Kernel> kernels[]{{2, sweep_shared<T, solid, 2>},
                                           {4, sweep_shared<T, solid, 4>},
                                           {8, sweep_shared<T, solid, 8>}};
    for (const auto [run, kernel] : kernels) {
      for (const int widest : {32, solid ? 16 : 128}) {
        const Tiles shape = tiles(widest, 8, run);
        for (const unsigned blocks : block_counts) {
          entries.push_back(
              entry("shared", kernel, shape, blocks, SharedBox{shape, solid}.bytes()));
        }
      }
    }
    return entries;
  }

  /// The first is the solver's own shape.
  std::vector<Entry> streamed() const {
    const Kernel kernel = sweep_streamed<T, solid>;
    std::vector<Entry> entries{entry("streamed", kernel, streamed_tiles<T>(grid_), ~0U)};
    for (const int widest : {16, 32, 64, 256}) {
      for (const int run : {4, 8, 16, 32, 64}) {
        entries.push_back(entry("streamed", kernel, tiles(widest, block_threads, run), ~0U));
      }
    }
    return entries;
  }

  /// In GB/s, counting one read and one write of the field.
  Contender timed(std::function<void()> launch) const {
    return [this, launch] {
      constexpr int repeats = 20;
      must(cudaMemset(tally_.get(), 0, sizeof(Tally)));
      launch();
      must(cudaDeviceSynchronize());
      const Stopwatch stopwatch;
      for (int repeat = 0; repeat < repeats; ++repeat) launch();
      must(cudaDeviceSynchronize());
      must(cudaGetLastError());
      return 2e-9 * repeats * bytes_ / stopwatch.seconds();
    };
  }

  const Entry& fastest(const std::vector<Entry>& entries, bool show_all) const {
    std::vector<double> rates;
    for (const Entry& one : entries) {
      rates.push_back(timed(one.launch)());
      if (show_all) std::printf("  %5.0f  %s\n", rates.back(), one.name.c_str());
    }
    return entries[std::ranges::max_element(rates) - rates.begin()];
  }

  std::vector<T> field_after(const Entry& one) const {
    must(cudaMemset(to_.get(), 0xff, bytes_));
    one.launch();
    std::vector<T> field(grid_.cells());
    must(cudaMemcpy(field.data(), to_.get(), bytes_, cudaMemcpyDefault));
    return field;
  }

  static constexpr std::array<unsigned, 3> block_counts{4096, 16384, 65536};

  Problem problem_;
  Grid grid_{problem_.size};
  std::size_t bytes_ = grid_.cells() * sizeof(T);
  OnCard<T> from_ = zeros_on_card<T>(grid_.cells());
  OnCard<T> to_ = zeros_on_card<T>(grid_.cells());
  OnCard<Tally> tally_ = zeros_on_card<Tally>(1);
  OnCard<double> by_block_ = zeros_on_card<double>(grid_.groups());
  OnCard<unsigned> arrived_ = zeros_on_card<unsigned>(1);
};

void against_cpu(const Size& size, Method method, Precision precision, int sweeps) {
  Problem problem{.size = size, .method = method, .precision = precision, .start = Random{1}};
  problem.maxit = sweeps;
  Solution found[2];
  const auto on = [&](Device device) -> Contender {
    return [&, device] {
      problem.device = device;
      return (found[static_cast<int>(device)] = solve(problem)).seconds;
    };
  };
  const std::vector<double> seconds = interleaved_medians({on(Device::cpu), on(Device::cuda)}, 3);
  if (found[0].field != found[1].field) throw std::runtime_error{"the CPU gives another field"};
  const double updates = 1e-9 * size.cells() * sweeps;
  std::printf("%-14s%-13s%-5s%8.1f%8.1f%9d%8.1f%12.1f\n", to_string(method).data(),
              to_string(size).c_str(), to_string(precision).data(), updates / seconds[1],
              updates / seconds[0], found[0].threads, seconds[0] / seconds[1],
              1e6 * seconds[1] / sweeps);
}

void race_kernels(bool show_all) {
  std::printf("GB/s on the %s, and the share of a copy's\n%-18s%7s%14s%14s%14s\n",
              find_card().name.c_str(), "field", "copy", "plain", "shared", "streamed");
  KernelRace<float, false>{large_sizes[0]}.run(show_all);
  KernelRace<double, false>{large_sizes[0]}.run(show_all);
  KernelRace<float, true>{large_sizes[1]}.run(show_all);
  KernelRace<double, true>{large_sizes[1]}.run(show_all);
}

void race_devices() {
  std::printf("\nBillions of updates a second, against the %s\n%-32s%8s%8s%9s%8s%12s\n",
              this_processor().name.c_str(), "problem", "cuda", "cpu", "threads", "ratio",
              "us a sweep");
  for (const Size& size : large_sizes) {
    against_cpu(size, Method::jacobi, Precision::f32, 96);
    against_cpu(size, Method::jacobi, Precision::f64, 96);
  }
  against_cpu(large_sizes[0], Method::sor, Precision::f32, 96);
  against_cpu({8192, 8192}, Method::cg, Precision::f32, 32);
  against_cpu({8192, 8192}, Method::pipelined_cg, Precision::f32, 32);
  for (const Index side : {128, 512, 2048}) {
    against_cpu({side, side}, Method::jacobi, Precision::f32, 4096);
  }
}

}  // namespace
}  // namespace weft::bench

int main(int count, char** words) try {
  const bool show_all = count > 1 && std::string(words[1]) == "--all";
  weft::bench::race_kernels(show_all);
  if (!show_all) weft::bench::race_devices();
  return 0;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 1;
}
