// The engine's speed, beside a SystemC model and beside itself at other sizes.
//
//   engine_bench [ROUNDS]
#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <cmath>
#include <map>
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

RunOptions skipping(int threads = 1) { return {.threads = threads}; }
RunOptions stepping(int threads = 1) { return {.threads = threads, .every_cycle = true}; }

commands::SolveResult solve(Extent grid, int sweeps, const RunOptions& options,
                            commands::SolveRequest request = {}) {
  request.grid = grid;
  request.block = Extent{block, block};
  request.start = commands::parse_data("0");
  request.maxit = sweeps;
  request.settings.run = options;
  commands::SolveResult result = commands::solve(request);
  require(result.fabric && result.fabric->matches_host, "the solver does not match the host");
  return result;
}

double microseconds_per_pe_sweep(double seconds, Extent grid, std::int64_t sweeps) {
  return seconds * 1e6 / static_cast<double>(grid.area() * sweeps);
}

Contender solver(Extent grid, int sweeps, const RunOptions& options,
                 const commands::SolveRequest& request = {}) {
  return [=] {
    const commands::SolveResult result = solve(grid, sweeps, options, request);
    return microseconds_per_pe_sweep(result.run.seconds, grid, result.fabric->sweeps);
  };
}

Contender systemc(int side, int sweeps) {
  const float residual = solve({side, side}, sweeps, skipping()).fabric->residual;
  return [=] {
    const SystemcRun run = run_systemc(side, sweeps);
    require(std::fabs(run.residual / residual - 1) < 1e-4, "the SystemC model is wrong");
    return microseconds_per_pe_sweep(run.seconds, {side, side}, sweeps);
  };
}

constexpr int long_solve = 1000;

/// Whoever steps every cycle takes the same time for each sweep, and so is given fewer.
void compare_with_systemc(int rounds) {
  fmt::print("Solver, B = {}, {} sweeps: µs a PE-sweep\n", block, long_solve);
  for (const auto& [side, few] : {std::pair{10, long_solve}, {100, 30}}) {
    const Extent grid{side, side};
    const auto costs = interleaved_medians(
        {systemc(side, few), solver(grid, few, stepping()), solver(grid, few, stepping(2)),
         solver(grid, long_solve, skipping()), solver(grid, long_solve, skipping(2))},
        rounds);
    fmt::print("  {0}x{0}: SystemC {1:.1f}\n", side, costs[0]);
    for (const auto& [name, at] : {std::pair{"every cycle", 1}, {"fast-forwarded", 3}}) {
      fmt::print(
          "    {}: one thread {:.3f} ({:.1f} times as fast); two {:.3f} ({:.2f} times one)\n", name,
          costs[at], costs[0] / costs[at], costs[at + 1], costs[at] / costs[at + 1]);
    }
  }
}

void skip_in_other_solvers(int rounds) {
  const std::map<std::string, commands::SolveRequest> variants{
      {"the fast kernel", {.style = commands::KernelStyle::fast}},
      {"SOR", {.method = host::Method::sor}},
      {"--check-every 4", {.check_every = 4}}};
  for (const auto& [name, request] : variants) {
    for (const auto& [side, few, many] :
         {std::array{32, 100, long_solve}, {32, 100, 5000}, {100, 20, long_solve}}) {
      const auto costs = interleaved_medians({solver({side, side}, few, stepping(), request),
                                              solver({side, side}, many, skipping(), request)},
                                             rounds);
      fmt::print(
          "  {0}x{0}, {1} sweeps, {2}: every cycle {3:.2f}; fast-forwarded {4:.3f} ({5:.1f} times "
          "as fast)\n",
          side, many, name, costs[0], costs[1], costs[0] / costs[1]);
    }
  }
}

void scale_to_a_wafer(int rounds) {
  std::vector<double> set_up_in_sweeps;
  const Contender whole = [&] {
    const auto start = std::chrono::steady_clock::now();
    const commands::SolveResult result = solve(wafer, 1, skipping());
    const std::chrono::duration<double> all = std::chrono::steady_clock::now() - start;
    set_up_in_sweeps.push_back(all.count() / result.run.seconds - 1);
    return microseconds_per_pe_sweep(result.run.seconds, wafer, 1);
  };
  const auto costs = interleaved_medians(
      {solver({100, 100}, 30, stepping()), whole, solver(wafer, 1, skipping(2))}, rounds);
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

void sum_long_vectors(int rounds) {
  fmt::print("Allreduce of 256 values: ns a wavelet hop\n");
  for (const int side : {51, 512}) {
    const auto sum = [side](const RunOptions& options) -> Contender {
      return [=] {
        commands::CollectiveRequest request{.operation = commands::Operation::allreduce,
                                            .algorithm = commands::Algorithm::automatic,
                                            .grid = {side, side},
                                            .length = 256};
        request.settings.run = options;
        const commands::CollectiveResult result = commands::run_collective(request);
        require(result.correct, "the allreduce is wrong");
        return result.run.seconds * 1e9 / static_cast<double>(result.run.wavelet_hops);
      };
    };
    const auto costs =
        interleaved_medians({sum(stepping()), sum(stepping(2)), sum(skipping())}, rounds);
    fmt::print(
        "  {0}x{0}: every cycle {1:.1f}; on two threads {2:.1f} ({3:.2f} times one); "
        "fast-forwarded {4:.1f} ({5:.1f} times as fast)\n",
        side, costs[0], costs[1], costs[0] / costs[1], costs[2], costs[0] / costs[2]);
  }
}

Result run(std::string_view layout, std::string_view kernel, Extent grid, const RunOptions& how) {
  const CompileOptions options{
      .parameters = {{"W", std::to_string(grid.columns)}, {"H", std::to_string(grid.rows)}},
      .texts = {{"main.w", std::string(kernel)}}};
  Result result = Simulation(Program::from_text(layout, options)).run(how);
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
        const Result result =
            run("code(rect(0 0 W H) 'main [])", kernel, {side, side}, skipping(threads));
        return static_cast<double>(result.cycles() * side * side) / result.seconds() / 1e6;
      };
    };
    const auto rates = interleaved_medians({scalar(1), scalar(2)}, rounds);
    fmt::print("  {0}x{0}: one thread {1:.0f}; two {2:.0f} ({3:.2f} times one)\n", side, rates[0],
               rates[1], rates[1] / rates[0]);
  }
}

/// Each PE trades a value with the next in its row. If `IRREGULAR`, the value decides a branch.
void trade_scalars(int rounds) {
  constexpr std::string_view layout = R"(
    include "hop.paint"
    let near = color()  let far = color()
    code(hop_right(rect(0 0 W H) near far) 'main [link:near W:W]))";
  constexpr std::string_view kernel = R"(
    import id_registers;
    xp param W; sp socket link; sp x, y, other;
    main {
      xp column = column_id[0];
      x = 0.1 + 0.01 * column + 0.003 * row_id[0];
      ∀step in [0, 10000) {
        if (column < W - 1) link[] <- x;
        if (column > 0) other = link[];
        x = 3.9 * x * (1 - x) * 0.99 + 0.01 * other;
        y = y * 0.5 + sqrt(x);
        if (IRREGULAR && x > 0.5) y = y / x;
      }
    })";
  for (const bool irregular : {false, true}) {
    const std::string text = fmt::format("xp const IRREGULAR = {:d};{}", irregular, kernel);
    const auto timed = [&](const RunOptions& how) -> Contender {
      return [=] { return run(layout, text, {24, 24}, how).seconds(); };
    };
    const auto seconds = interleaved_medians({timed(stepping()), timed(skipping())}, rounds);
    fmt::print(
        "Scalar code with an exchange, that {}: fast-forwarding makes it {:.3f} times as fast\n",
        irregular ? "never repeats" : "repeats", seconds[0] / seconds[1]);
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
    return [=] { return run(layout, kernel, {512, height}, stepping()).seconds(); };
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
  skip_in_other_solvers((rounds + 1) / 2);
  trade_scalars(rounds);
  scale_to_a_wafer((rounds + 1) / 2);
  sum_long_vectors((rounds + 1) / 2);
  run_scalar_code(rounds);
  leave_pes_idle(rounds);
} catch (const std::exception& problem) {
  fmt::print(stderr, "{}\n", problem.what());
  return 1;
}
