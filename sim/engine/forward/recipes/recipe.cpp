#include "engine/forward/recipes/recipe.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace weft::engine::forward {
namespace {

using Numbers = tsl::robin_map<NodeId, NodeId>;

/// Visits the roots and all that they are made from, once each and in no order. A visit may add
/// roots.
template <class Visit>
void for_each_ancestor(std::vector<NodeId>& roots, const Graph& graph, const Visit& visit) {
  tsl::robin_set<NodeId> seen;
  while (!roots.empty()) {
    const NodeId id = roots.back();
    roots.pop_back();
    if (!seen.insert(id).second) continue;
    visit(id);
    if (graph[id].is_operation()) std::ranges::copy(graph[id].arguments, std::back_inserter(roots));
  }
}

/// Those of the nodes that may differ from one period to the next.
tsl::robin_set<NodeId> varying_among(std::vector<NodeId> roots, const Numbers& next,
                                     const Graph& graph) {
  std::vector<NodeId> all;
  for_each_ancestor(roots, graph, [&](NodeId id) { all.push_back(id); });
  std::ranges::sort(all);
  tsl::robin_set<NodeId> varying;
  const auto varies = [&](NodeId id) { return varying.contains(id); };
  for (const NodeId id : all) {
    const Node& node = graph[id];
    if (node.is_operation() ? std::ranges::any_of(node.arguments, varies)
                            : node.kind == Node::Kind::received || next.contains(id))
      varying.insert(id);
  }
  return varying;
}

std::vector<std::vector<std::uint32_t>> needs_of(const Recipe& recipe) {
  std::vector<std::vector<std::uint32_t>> needs(recipe.sends.size());
  std::vector<std::uint32_t> after(recipe.nodes.size());  // One more than the last receive, or 0.
  for (std::size_t socket = 0; socket + 1 < recipe.first_receives.size(); ++socket) {
    const std::uint32_t begin = recipe.first_receives[socket];
    const std::uint32_t end = recipe.first_receives[socket + 1];
    if (begin == end) continue;
    for (std::size_t id = 0; id < after.size(); ++id) {
      const Node& node = recipe.nodes[id];
      const auto [a, b, c] = node.arguments;
      const bool is_received = node.kind == Node::Kind::received && a >= begin && a < end;
      after[id] = node.is_operation() ? std::max({after[a], after[b], after[c]})
                  : is_received       ? a + 1
                                      : 0;
    }
    for (std::size_t send = 0; send < needs.size(); ++send) {
      if (after[recipe.sends[send]] > 0) needs[send].push_back(after[recipe.sends[send]] - 1);
    }
  }
  return needs;
}

/// From the socket of each transfer to its number.
void number(std::vector<std::uint32_t>& transfers, std::vector<std::uint32_t> firsts) {
  for (std::uint32_t& transfer : transfers) transfer = firsts[transfer]++;
}

}  // namespace

Recipe::Recipe(const Effect& effect, const Graph& graph, Purpose purpose) : first_receives{0} {
  std::partial_sum(effect.receives.begin(), effect.receives.end(),
                   std::back_inserter(first_receives));
  for (const std::vector<NodeId>& of_socket : effect.sends) {
    first_sends.push_back(sends.size());
    std::ranges::copy(of_socket, std::back_inserter(sends));
  }
  Numbers next;
  for (const auto& [variable, value] : effect.variables) {
    if (value != variable) next[variable] = value;
  }

  // What does not vary is as it was when it was recorded, and needs no guard. A descriptor can have
  // none, since it bears on a thread that waits, and so on no entry of the trace.
  std::vector<NodeId> roots = effect.guards;
  std::ranges::copy(effect.shapes, std::back_inserter(roots));
  const tsl::robin_set<NodeId> varying = varying_among(roots, next, graph);
  const auto varies = [&](NodeId id) {
    return purpose == Purpose::other_pes ? !graph.is_constant(id) : varying.contains(id);
  };
  if (std::ranges::any_of(effect.shapes, varies)) throw Refusal{Obstacle::descriptor};
  std::ranges::copy_if(effect.guards, std::back_inserter(guards), varies);

  // Every cell that changes is needed, since the core will read it. A reading is only if it is
  // used.
  roots = guards;
  std::ranges::copy(sends, std::back_inserter(roots));
  for (const auto& [variable, value] : next) {
    if (graph[variable].kind == Node::Kind::cell) roots.push_back(variable);
  }
  std::vector<NodeId> needed;
  for_each_ancestor(roots, graph, [&](NodeId id) {
    needed.push_back(id);
    if (const auto found = next.find(id); found != next.end()) roots.push_back(found->second);
  });
  std::ranges::sort(needed);

  const auto renumber = [&](NodeId& id) {
    id = std::ranges::lower_bound(needed, id) - needed.begin();
  };
  for (const NodeId id : needed) {
    if (const auto found = next.find(id); found != next.end())
      renumber(changes.emplace_back(nodes.size(), found->second).second);
    Node& node = nodes.emplace_back(graph[id]);
    auto& arguments = node.arguments;
    if (node.is_operation()) std::ranges::for_each(arguments, renumber);
    if (node.kind == Node::Kind::received)
      arguments = {first_receives[arguments[0]] + arguments[1]};
  }
  std::ranges::for_each(guards, renumber);
  std::ranges::for_each(sends, renumber);
  needs = needs_of(*this);
}

Cookbook::Cookbook(Recording& recording, const fabric::Fabric& fabric,
                   const SteeringTable& steering, Purpose purpose, const Trial& trial,
                   Budget& budget)
    : reductions(1), reduction_numbers(recording.pes.size()) {
  Workshop workshop{fabric.image().machine, purpose, trial, budget};
  recipes.emplace_back(Effect{}, workshop.graph, purpose);
  std::map<Effect, std::uint32_t> effects;
  std::map<std::pair<const Kernel*, std::string>, std::uint32_t> seen;
  for (std::size_t pe = 0; pe < reduction_numbers.size(); ++pe) {
    if (recording.pes[pe].trace.empty()) continue;
    const fabric::Tile& tile = *fabric.tiles()[pe];
    const auto [entry, is_new_trace] =
        seen.try_emplace({&tile.kernel(), std::move(recording.pes[pe].trace)}, reductions.size());
    reduction_numbers[pe] = entry->second;
    if (!is_new_trace) continue;

    auto [effect, transfers] =
        evaluate(entry->first.second, tile.kernel(), steering[tile], workshop);
    const auto [known, is_new_effect] = effects.try_emplace(std::move(effect), recipes.size());
    if (is_new_effect)
      budget.take(3 * sizeof(Node) *
                  recipes.emplace_back(known->first, workshop.graph, purpose).nodes.size());
    number(transfers.sends, recipes[known->second].first_sends);
    number(transfers.receives, recipes[known->second].first_receives);
    budget.take(sizeof(std::uint32_t) * (transfers.sends.size() + transfers.receives.size()));
    reductions.push_back({known->second, std::move(transfers)});
  }
}

}  // namespace weft::engine::forward
