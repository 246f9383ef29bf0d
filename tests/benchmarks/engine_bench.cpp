// The engine's speed, beside a SystemC model and beside itself at other sizes.
//
//   engine_bench [ROUNDS]
#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <cmath>
#include <stdexcept>

#include "benchmarks/engine_bench_systemc.hpp"
#include "benchmarks/interleaved.hpp"
#include "commands/collective/collective.hpp"
#include "commands/solve/solve.hpp"

namespace weft::bench {
namespace {

using commands::Extent;

constexpr Extent wafer{760, 1170};

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

commands::SolveResult solve(Extent grid, int sweeps, int threads) {
  commands::SolveRequest request{.grid = grid,
                                 .block = Extent{block, block},
                                 .start = commands::parse_data("0"),
                                 .maxit = sweeps};
  request.settings.run.threads = threads;
  commands::SolveResult result = commands::solve(request);
  require(result.fabric && result.fabric->matches_host, "the solver does not match the host");
  return result;
}

double microseconds_per_pe_sweep(double seconds, Extent grid, int sweeps) {
  return seconds * 1e6 / static_cast<double>(grid.area() * sweeps);
}

Contender solver(Extent grid, int sweeps, int threads) {
  return [=] {
    return microseconds_per_pe_sweep(solve(grid, sweeps, threads).run.seconds, grid, sweeps);
  };
}

Contender systemc(int side, int sweeps) {
  const float residual = solve({side, side}, sweeps, 0).fabric->residual;
  return [=] {
    const SystemcRun run = run_systemc(side, sweeps);
    require(std::fabs(run.residual / residual - 1) < 1e-4, "the SystemC model is wrong");
    return microseconds_per_pe_sweep(run.seconds, {side, side}, sweeps);
  };
}

void compare_with_systemc(int rounds) {
  fmt::print("Solver, B = {}: µs a PE-sweep\n", block);
  for (const auto& [side, sweeps] : {std::pair{10, 1000}, {100, 10}}) {
    const Extent grid{side, side};
    const auto costs = interleaved_medians(
        {systemc(side, sweeps), solver(grid, sweeps, 1), solver(grid, sweeps, 2)}, rounds);
    fmt::print(
        "  {0}x{0}: SystemC {1:.1f}; one thread {2:.2f} ({3:.1f} times as fast); two {4:.2f} "
        "({5:.2f} times one)\n",
        side, costs[0], costs[1], costs[0] / costs[1], costs[2], costs[1] / costs[2]);
  }
}

void scale_to_a_wafer(int rounds) {
  std::vector<double> set_up_in_sweeps;
  const Contender whole = [&] {
    const auto start = std::chrono::steady_clock::now();
    const commands::SolveResult result = solve(wafer, 1, 1);
    const std::chrono::duration<double> all = std::chrono::steady_clock::now() - start;
    set_up_in_sweeps.push_back(all.count() / result.run.seconds - 1);
    return microseconds_per_pe_sweep(result.run.seconds, wafer, 1);
  };
  const auto costs =
      interleaved_medians({solver({100, 100}, 30, 1), whole, solver(wafer, 1, 2)}, rounds);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("  {}x{}: one thread {:.2f} ({:.2f} times 100x100); two {:.2f} ({:.2f} times one)\n",
             wafer.columns, wafer.rows, costs[1], costs[1] / costs[0], costs[2],
             costs[1] / costs[2]);
  fmt::print(
      "    compiling, loading, reading back and checking: {:.2f} sweeps; peak {:.2f} KiB a PE\n",
      median(set_up_in_sweeps),
      static_cast<double>(usage.ru_maxrss) / static_cast<double>(wafer.area()));
}

void reduce_long_vectors(int rounds) {
  fmt::print("Chain reduce of 256 values: ns a wavelet hop\n");
  for (const int side : {51, 512}) {
    const auto reduce = [side](int threads) -> Contender {
      return [=] {
        commands::CollectiveRequest request{
            .operation = commands::Operation::reduce, .grid = {side, side}, .length = 256};
        request.settings.run.threads = threads;
        const commands::CollectiveResult result = commands::run_collective(request);
        require(result.correct, "the reduce is wrong");
        return result.run.seconds * 1e9 / static_cast<double>(result.run.wavelet_hops);
      };
    };
    const auto costs = interleaved_medians({reduce(1), reduce(2)}, rounds);
    fmt::print("  {0}x{0}: one thread {1:.1f}; two {2:.1f} ({3:.2f} times one)\n", side, costs[0],
               costs[1], costs[0] / costs[1]);
  }
}

Result run(std::string_view layout, std::string_view kernel, Extent grid, int threads) {
  const CompileOptions options{
      .parameters = {{"W", std::to_string(grid.columns)}, {"H", std::to_string(grid.rows)}},
      .texts = {{"main.w", std::string(kernel)}}};
  Result result = Simulation(Program::from_text(layout, options)).run({.threads = threads});
  require(result.status() == Status::finished, "a benchmark's program did not finish");
  return result;
}

void run_scalar_code(int rounds) {
  constexpr std::string_view kernel = R"(
    sp x = 0.3, bins[16]; xp n;
    main {
      ∀step in [0, 500) {
        x = 3.9 * x * (1 - x);
        if (x > 0.5) n += 1;
        bins[n & 15] += x * x + 1;
      }
    })";
  fmt::print("Scalar code: millions of PE-cycles a second\n");
  for (const int side : {10, 100}) {
    const auto scalar = [=](int threads) -> Contender {
      return [=] {
        const Result result = run("code(rect(0 0 W H) 'main [])", kernel, {side, side}, threads);
        return static_cast<double>(result.cycles() * side * side) / result.seconds() / 1e6;
      };
    };
    const auto rates = interleaved_medians({scalar(1), scalar(2)}, rounds);
    fmt::print("  {0}x{0}: one thread {1:.0f}; two {2:.0f} ({3:.2f} times one)\n", side, rates[0],
               rates[1], rates[1] / rates[0]);
  }
}

void leave_pes_idle(int rounds) {
  constexpr std::string_view layout = R"(
    include "hop.paint"
    let near = color()  let far = color()
    union(code(hop_right(rect(0 0 W 1) near far) 'main [link:near W:W]) code(rect(0 1 W H - 1) 'main [link:near W:0])))";
  constexpr std::string_view kernel = R"(
    xp param W; sp socket link; sp part[4096]; xp x[1] address(0x7c46); let k in [0, 4096);
    if (W > 0) {
      if (x[0] == 0) ∀k link[] <- part[k];
      else if (x[0] < W - 1) ∀k link[] <- link[] + part[k];
      else ∀k part[k] += link[];
    })";
  const auto chain = [=](int height) -> Contender {
    return [=] { return run(layout, kernel, {512, height}, 1).seconds(); };
  };
  const auto seconds = interleaved_medians({chain(1), chain(100)}, rounds);
  fmt::print(
      "A chain along one row of 512 takes {:.2f} times as long in a fabric 100 times as tall\n",
      seconds[1] / seconds[0]);
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) try {
  using namespace weft::bench;
  const int rounds = argc > 1 ? std::stoi(argv[1]) : 5;
  compare_with_systemc(rounds);
  scale_to_a_wafer((rounds + 1) / 2);
  reduce_long_vectors((rounds + 1) / 2);
  run_scalar_code(rounds);
  leave_pes_idle(rounds);
} catch (const std::exception& problem) {
  fmt::print(stderr, "{}\n", problem.what());
  return 1;
}
