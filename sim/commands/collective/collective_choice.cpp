#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/collective/collective.hpp"

namespace weft::commands {
namespace {

void check_pairing(const CollectiveRequest& request) {
  const auto refuse_algorithm = [&](std::string_view only) {
    fail(Code{"bad-collective"}, {}, "`{}` has no {}; ask for `{}` or `auto`",
         to_string(request.algorithm), to_string(request.operation), only);
  };
  const auto is_or_auto = [&](Algorithm only) {
    return request.algorithm == only || request.algorithm == Algorithm::automatic;
  };
  switch (request.operation) {
    case Operation::reduce:
    case Operation::broadcast:
    case Operation::barrier:
      if (request.algorithm != Algorithm::ring) return;
      fail(Code{"bad-collective"}, {},
           "`ring` gives each PE a chunk of a vector, so it has no {}; ask for `allreduce`, or "
           "for another algorithm",
           to_string(request.operation));
    case Operation::all_gather:
      if (!is_or_auto(Algorithm::ring)) refuse_algorithm("ring");
      return;
    case Operation::all_to_all:
      if (!is_or_auto(Algorithm::chain)) refuse_algorithm("chain");
      return;
    case Operation::allreduce:
    case Operation::reduce_scatter: return;
  }
}

bool combines_values(Operation operation) {
  return operation == Operation::reduce || operation == Operation::allreduce ||
         operation == Operation::reduce_scatter;
}

void check_sizes(const CollectiveRequest& request, const MachineSpec& machine) {
  const auto [grid, root] = std::pair(request.grid, request.root);
  if (request.group.value_or(1) < 1 || request.length < 1) {
    fail(Code{"bad-collective"}, {}, "a collective's length and group are at least 1");
  }
  // Before the layout is evaluated, whose work grows with the grid.
  if (grid.columns > machine.fabric.width || grid.rows > machine.fabric.height) {
    fail(Code{"fabric-too-large"}, {}, "the grid is {}x{}, and the largest that {} has is {}x{}",
         grid.columns, grid.rows, machine.name, machine.fabric.width, machine.fabric.height);
  }
  if (root.x < 0 || root.x >= grid.columns || root.y < 0 || root.y >= grid.rows) {
    fail(Code{"bad-collective"}, {},
         "the root ({}, {}) is outside the grid, whose PEs run from (0, 0) to ({}, {})", root.x,
         root.y, grid.columns - 1, grid.rows - 1);
  }
}

/// The algorithms whose models beat the tree of `auto`, and then that tree. It is the best for a
/// line with the root at one end, but takes no account of a second side or a second dimension.
/// `in-router` is never among them, so that `auto` stays the measure of what an adder would buy.
std::vector<Method> best_first(CollectiveRequest request, const MachineSpec& machine) {
  using enum Algorithm;
  const bool has_ring =
      request.operation == Operation::allreduce || request.operation == Operation::reduce_scatter;
  const Cycle by_tree = model_of(request, machine).cycles;
  std::multimap<Cycle, Algorithm> faster;
  for (const Algorithm algorithm : {chain, star, tree, two_phase, snake, ring}) {
    if (algorithm == ring && !has_ring) continue;
    request.algorithm = algorithm;
    const Cycle cycles = model_of(request, machine).cycles;
    if (cycles < by_tree) faster.emplace(cycles, algorithm);
  }
  std::vector<Method> methods;
  for (const auto& [cycles, algorithm] : faster) methods.push_back({algorithm});
  methods.push_back({automatic});
  // The last resort, since it needs no switches.
  if (std::ranges::count(methods, chain, &Method::algorithm) == 0) methods.push_back({chain});
  return methods;
}

}  // namespace

void check_algorithm(Algorithm algorithm, const MachineSpec& machine) {
  if (algorithm != Algorithm::in_router || machine.fabric.adder != 0) return;
  throw Error(
      error(Code{"no-adder"}, {},
            "`in-router` needs routers that combine wavelets, and on {} `fabric.adder` is 0",
            machine.name)
          .with_note("to try a machine whose routers can, add `--tune fabric.adder=1`"));
}

void check_request(const CollectiveRequest& request, const MachineSpec& machine) {
  check_pairing(request);
  if (request.group && request.algorithm != Algorithm::two_phase) {
    fail(Code{"bad-collective"}, {}, "only `two-phase` has groups, and the algorithm is `{}`",
         to_string(request.algorithm));
  }
  if (request.reduction != Reduction::sum && !combines_values(request.operation)) {
    fail(Code{"bad-collective"}, {},
         "`{}` takes no {} of the values; --reduction is for reduce, allreduce and reduce-scatter",
         to_string(request.operation), to_string(request.reduction));
  }
  check_sizes(request, machine);
  check_algorithm(request.algorithm, machine);
}

std::vector<Method> methods_for(const CollectiveRequest& request, const MachineSpec& machine) {
  if (request.operation == Operation::all_gather) return {{Algorithm::ring}};
  if (request.operation == Operation::all_to_all) return {{Algorithm::chain}};
  if (request.algorithm == Algorithm::automatic) return best_first(request, machine);
  if (request.algorithm == Algorithm::ring && request.reduction == Reduction::sum)
    return {{Algorithm::ring}, {Algorithm::ring, RingKernel::plain}};
  return {{request.algorithm}};
}

}  // namespace weft::commands
