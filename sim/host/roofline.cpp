#include "host/roofline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/computer.hpp"
#include "base/diagnostic.hpp"
#include "base/distinct.hpp"
#include "host/sweepers/tiling.hpp"
#include "host/threads.hpp"

namespace weft::host {
namespace {

double flops_per_cell(const Stencil& stencil) {
  constexpr double residual = 3;  // Subtract, square, add.
  return (stencil.solid ? 7 : 5) + (stencil.method == Method::sor ? 3 : 0) + residual;
}

/// Values moved for each cell in a sweep. A store to a line that is not in cache reads it first.
double values_per_cell(const Layout& layout, bool plain) {
  const double read = layout.stencil.source_varies ? 2 : 1;
  if (plain && layout.stencil.method == Method::jacobi) return read + 2;
  if (plain) return 2 * (read + 1);  // In place, once for each color.
  const Tiling tiling = choose_tiling(layout);
  return (read + (tiling.bypass_cache ? 1 : 2)) / static_cast<double>(tiling.sweeps);
}

void check_modelled(Method method) {
  if (is_relaxation(method)) return;
  fail(Code{"bad-problem"}, {}, "the roofline has a model of jacobi, rbgs and sor, but none of {}",
       to_string(method));
}

std::vector<int> thread_counts(const RooflineRequest& request) {
  const int cores = default_threads();
  std::vector<int> counts = request.threads;
  if (counts.empty()) {
    for (int count = 1; count < cores; count *= 2) counts.push_back(count);
    counts.push_back(cores);
  }
  std::ranges::replace(counts, 0, cores);
  sort_distinct(counts);
  return counts;
}

std::vector<Problem> problems_for(const RooflineRequest& request, int threads) {
  std::vector<Problem> problems;
  for (const Size& size : request.sizes) {
    for (const Method method : request.methods) {
      for (const bool plain : {true, false}) {
        const Problem problem{.size = size,
                              .method = method,
                              .precision = request.precision,
                              .plain = plain,
                              .threads = threads,
                              .interrupt = request.interrupt};
        problems.push_back(problem);
      }
    }
  }
  return problems;
}

/// Runs whole blocks of sweeps: one, then more until they last about `seconds`.
double sweeps_per_second(Problem problem, double seconds) {
  const Index block = uses_plain_loop(problem) ? 4 : choose_tiling(Layout{problem}).sweeps;
  problem.maxit = block;
  while (true) {
    const Solution solution = solve(problem);
    const double elapsed = std::max(solution.seconds, 1e-6);
    if (solution.stop == Stop::interrupted || elapsed >= seconds / 2) {
      return static_cast<double>(solution.sweeps) / elapsed;
    }
    problem.maxit *= std::llround(seconds / elapsed);
  }
}

}  // namespace

std::string_view to_string(Bound bound) {
  return std::array{"compute", "cache", "memory"}.at(static_cast<std::size_t>(bound));
}

SweepCost sweep_cost(const Problem& problem) {
  check_modelled(problem.method);
  check(problem);
  const Layout layout{problem};
  const auto cells = static_cast<double>(problem.size.cells());
  const auto cell_size = static_cast<double>(layout.cell_size);
  const double flops = flops_per_cell(layout.stencil);
  return {.flops = flops * cells,
          .intensity = flops / (values_per_cell(layout, uses_plain_loop(problem)) * cell_size),
          .working_set_bytes = field_count(problem) * cells * cell_size};
}

Prediction predict(const Roofs& roofs, const SweepCost& cost) {
  const bool cached = cost.working_set_bytes <= roofs.cache_bytes;
  const double fed = (cached ? roofs.cache_bandwidth : roofs.memory_bandwidth) * cost.intensity;
  if (roofs.peak_flops < fed) return {roofs.peak_flops / cost.flops, Bound::compute};
  return {fed / cost.flops, cached ? Bound::cache : Bound::memory};
}

Roofline measure_roofline(const RooflineRequest& request) {
  if (!(request.seconds > 0 && request.seconds <= max_measuring_seconds)) {
    fail(Code{"bad-problem"}, {},
         "a measurement of {} seconds was asked for; give more than 0 and at most {}",
         request.seconds, max_measuring_seconds);
  }
  std::ranges::for_each(request.methods, check_modelled);
  const std::vector<int> counts = thread_counts(request);
  for (const int threads : counts) {
    check({.size = {1, 1}, .threads = threads});
    std::ranges::for_each(problems_for(request, threads), check);
  }
  const Processor& processor = this_processor();
  Roofline roofline{
      .computer = {processor.name, vector_instruction_set(), default_threads(), processor.l2_bytes,
                   processor.last_level_bytes, static_cast<std::int64_t>(usable_memory())},
      .precision = request.precision};
  const auto interrupted = [&] {
    roofline.interrupted = request.interrupt != nullptr && *request.interrupt;
    return roofline.interrupted;
  };
  for (const int threads : counts) {
    if (interrupted()) break;
    roofline.roofs.push_back(measure_roofs(threads, request.precision, request.seconds));
    for (const Problem& problem : problems_for(request, threads)) {
      const SweepCost cost = sweep_cost(problem);
      const double rate = sweeps_per_second(problem, request.seconds);
      if (interrupted()) break;
      roofline.points.push_back({problem.size, problem.method, uses_plain_loop(problem), threads,
                                 cost, predict(roofline.roofs.back(), cost), rate});
    }
  }
  return roofline;
}

}  // namespace weft::host
