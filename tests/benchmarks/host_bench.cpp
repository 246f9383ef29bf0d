// The blocked host solver against the plain loop and Halide, and the roofline against the plain
// loop. Exits with 1 if two contenders' fields differ; a missed aim is only reported.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/computer.hpp"
#include "benchmarks/host_bench_halide.hpp"
#include "benchmarks/interleaved.hpp"
#include "host/roofline.hpp"
#include "host/threads.hpp"

namespace weft::bench {
namespace {

using host::Method;
using host::Problem;

constexpr int threads = 2;
constexpr int rounds = 3;
constexpr host::Random start{1};

Problem problem_of(const host::Size& size, Method method, int sweeps) {
  return {.size = size,
          .method = method,
          .precision = host::Precision::f64,
          .start = start,
          .maxit = sweeps,
          .threads = threads};
}

/// In billions of cell updates a second.
double rate(const Problem& problem, double seconds) {
  return static_cast<double>(problem.size.cells() * problem.maxit) / seconds / 1e9;
}

/// Leaves its answer in `field`.
Contender solver(Problem problem, bool plain, host::Field& field) {
  problem.plain = plain;
  return [problem, &field] {
    host::Solution solution = host::solve(problem);
    field = std::move(solution.field);
    return rate(problem, solution.seconds);
  };
}

void report(const Problem& problem, double ours, const std::string& peer, double theirs,
            double aim) {
  fmt::print("{:<7}{:<13}{:>8.2f}  {:<24}{:>6.2f}{:>8.2f}{:>6.1f}  {}\n", to_string(problem.method),
             to_string(problem.size), ours, peer, theirs, ours / theirs, aim,
             ours >= aim * theirs ? "met" : "MISSED");
}

void against_plain(const Problem& problem, double aim, int turns) {
  host::Field blocked;
  host::Field plain;
  const auto rates =
      interleaved_medians({solver(problem, false, blocked), solver(problem, true, plain)}, turns);
  if (blocked != plain) throw std::runtime_error{"the blocked and plain fields differ"};
  report(problem, rates[0], "plain", rates[1], aim);
}

/// Halide is given the best of several schedules.
void against_halide(const Problem& problem, double aim) {
  const std::vector<HalideJacobi::Schedule> schedules{{8, 1024}, {8, 2048}, {16, 512}};
  host::Field ours;
  std::vector<Contender> contenders{solver(problem, false, ours)};
  std::vector<std::unique_ptr<HalideJacobi>> peers;
  for (const auto schedule : schedules) {
    peers.push_back(
        std::make_unique<HalideJacobi>(static_cast<int>(problem.size.rows), schedule, threads));
    contenders.emplace_back([&problem, peer = peers.back().get()] {
      return rate(problem, peer->run(start, static_cast<int>(problem.maxit)));
    });
  }
  const auto rates = interleaved_medians(contenders, rounds);
  const auto best = std::max_element(rates.begin() + 1, rates.end()) - rates.begin() - 1;
  const auto close = [](double a, double b) { return std::abs(a - b) <= 1e-12 * a; };
  if (!std::ranges::equal(std::get<std::vector<double>>(ours), peers[best]->field(), close)) {
    throw std::runtime_error{"Halide's field differs"};
  }
  report(problem, rates[0],
         fmt::format("Halide {} deep {} wide", schedules[best].fused_sweeps,
                     schedules[best].strip_columns),
         rates[best + 1], aim);
}

void against_roofline(Problem problem, double tolerance) {
  problem.plain = true;
  const Contender model = [&] {
    const host::Roofs roofs = host::measure_roofs(threads, problem.precision, 0.1);
    return predict(roofs, sweep_cost(problem)).sweeps_per_second;
  };
  const Contender loop = [&] {
    return static_cast<double>(problem.maxit) / solve(problem).seconds;
  };
  const auto rates = interleaved_medians({model, loop}, rounds);
  const double error = rates[0] / rates[1] - 1;
  fmt::print(
      "\nroofline, plain {} {}: {:.1f} sweeps a second predicted, {:.1f} measured, {:+.0f}%, "
      "aim within {:.0f}%  {}\n",
      to_string(problem.method), to_string(problem.size), rates[0], rates[1], 100 * error,
      100 * tolerance, std::abs(error) <= tolerance ? "met" : "MISSED");
}

void run() {
  fmt::print("{}, {}, {} threads, f64; medians, in billions of updates a second\n\n",
             this_processor().name, host::vector_instruction_set(), threads);
  fmt::print("{:<7}{:<13}{:>8}  {:<24}{:>6}{:>8}{:>6}\n", "method", "size", "blocked", "peer",
             "rate", "ratio", "aim");
  const host::Size large{8192, 8192};
  against_plain(problem_of(large, Method::jacobi, 32), 3, 3 * rounds);
  against_halide(problem_of(large, Method::jacobi, 32), 1.1);
  against_plain(problem_of({512, 512}, Method::jacobi, 1600), 1, 3 * rounds);
  against_plain(problem_of(large, Method::rbgs, 16), 2, rounds);
  against_plain(problem_of({384, 384, 384}, Method::jacobi, 24), 2, rounds);
  against_roofline(problem_of(large, Method::jacobi, 12), 0.25);
}

}  // namespace
}  // namespace weft::bench

int main() try {
  weft::bench::run();
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
