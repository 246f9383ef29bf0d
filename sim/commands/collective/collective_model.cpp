#include <algorithm>
#include <bit>
#include <cmath>

#include "commands/collective/collective.hpp"

namespace weft::commands {
namespace {

std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// max(C, E / links + L) + (2·ramp + 1)·D
ModelStage with_general_formula(ModelStage stage, const MachineSpec& machine) {
  const Cycle on_links =
      divide_up(stage.hops, stage.links) + stage.distance * machine.fabric.hop_cycles;
  stage.cycles = std::max(stage.contention, on_links) + relay_cycles(machine) * stage.depth;
  return stage;
}

/// A tree over a run of PEs whose root is the first of them.
struct Tree {
  int children = 0;  ///< The root's.
  int most_children = 0;
  std::int64_t hops = 0;  ///< Of one value from each PE to its parent.
  int depth = 0;
  Cycle slack = 0;  ///< Its cycles, less those of one PE sending its vector.
};

/// The trees of layouts/collectives/shapes.paint, for each size of run from 1 up. That file solves
/// `auto` without a table, so the plain dynamic program here also serves to check it.
class Forest {
 public:
  Forest(const CollectiveRequest& request, const MachineSpec& machine, int pes)
      : request_(request),
        machine_(machine),
        group_(request.group.value_or(static_cast<int>(std::ceil(std::sqrt(pes))))) {
    for (int size = 2; size <= pes; ++size) {
      keeping_.push_back(grow(size, false));
      streaming_.push_back(grow(size, true));
    }
  }

  const Tree& whole() const { return keeping_.back(); }

 private:
  Tree grow(int size, bool streams) const {
    const int distance = last_child_at(size, streams);
    const Tree& front = keeping_[distance - 1];
    const Tree& child = streaming_[size - distance - 1];
    return {
        .children = front.children + 1,
        .most_children = std::max({front.children + 1, front.most_children, child.most_children}),
        .hops = front.hops + child.hops + distance,
        .depth = std::max(front.depth, child.depth + 1),
        .slack = slack(size, distance, streams)};
  }

  int last_child_at(int size, bool streams) const {
    switch (request_.algorithm) {
      case Algorithm::star: return size - 1;
      case Algorithm::tree: return static_cast<int>(std::bit_floor(size - 1U));
      case Algorithm::two_phase: return size > group_ ? (size - 1) % group_ + 1 : 1;
      case Algorithm::automatic: return best_distance(size, streams);
      default: return 1;
    }
  }

  int best_distance(int size, bool streams) const {
    int best = 1;
    for (int distance = 2; distance < size; ++distance) {
      if (slack(size, distance, streams) <= slack(size, best, streams)) best = distance;
    }
    return best;
  }

  Cycle slack(int size, int distance, bool streams) const {
    const Cycle arrival = streaming_[size - distance - 1].slack +
                          Cycle{distance} * machine_.fabric.hop_cycles + relay_cycles(machine_);
    if (distance == 1) return arrival;
    return std::max(arrival, keeping_[distance - 1].slack + request_.length + handover(streams));
  }

  /// Between two children's vectors. The published forms, which the others keep to, have none.
  int handover(bool streams) const {
    if (request_.algorithm != Algorithm::automatic) return 0;
    const int switching = request_.length > machine_.fabric.buffer ? 1 : 0;
    return std::max(switching, streams ? relay_start_cycles(machine_) : 0);
  }

  const CollectiveRequest& request_;
  const MachineSpec& machine_;
  int group_;
  // By size less one: trees whose root keeps the sum, and those whose root streams it to a parent.
  std::vector<Tree> keeping_{1};
  std::vector<Tree> streaming_{1};
};

ModelStage tree_stage(std::string_view name, int pes, const CollectiveRequest& request,
                      const MachineSpec& machine) {
  const Tree tree = Forest(request, machine, pes).whole();
  const std::int64_t length = request.length;
  ModelStage stage = with_general_formula({.name = name,
                                           .contention = length * tree.most_children,
                                           .hops = length * tree.hops,
                                           .links = pes - 1,
                                           .distance = pes - 1,
                                           .depth = tree.depth},
                                          machine);
  // Their longest path is not their deepest, and the general formula would charge for both.
  if (request.algorithm == Algorithm::two_phase || request.algorithm == Algorithm::automatic) {
    stage.cycles = length + tree.slack;
  }
  // The farthest vector travels while the root takes the nearer ones, so only one of these counts.
  if (request.algorithm == Algorithm::star) {
    const Cycle farthest = length + stage.distance * machine.fabric.hop_cycles;
    stage.cycles = std::max(stage.contention, farthest) + relay_cycles(machine);
  }
  return stage;
}

ModelStage ring_stage(std::string_view name, std::int64_t pes, std::int64_t length,
                      const MachineSpec& machine) {
  const std::int64_t steps = 2 * (pes - 1);
  const std::int64_t wavelets = divide_up(steps * length, pes);
  return with_general_formula({.name = name,
                               .contention = wavelets,
                               .hops = wavelets * steps,
                               .links = steps,
                               .distance = 2 * (2 * pes - 3),
                               .depth = steps},
                              machine);
}

/// From the root to the farthest PE, by the shortest way.
std::int64_t diameter(Extent grid) { return std::int64_t{grid.columns} + grid.rows - 2; }

/// One stream that crosses a link into each PE, or out of each.
ModelStage stream_stage(std::string_view name, std::int64_t distance, std::int64_t depth,
                        const CollectiveRequest& request, const MachineSpec& machine) {
  const std::int64_t links = request.grid.area() - 1;
  return with_general_formula({.name = name,
                               .contention = request.length,
                               .hops = links * request.length,
                               .links = links,
                               .distance = distance,
                               .depth = depth},
                              machine);
}

std::vector<ModelStage> sum_stages(const CollectiveRequest& request, const MachineSpec& machine) {
  if (request.algorithm == Algorithm::snake) {
    const std::int64_t links = request.grid.area() - 1;
    return {stream_stage("snake", links, links, request, machine)};
  }
  const bool is_ring = request.algorithm == Algorithm::ring;
  std::vector<ModelStage> stages;
  for (const auto& [name, pes] : {std::pair{"rows", request.grid.columns},
                                  std::pair{is_ring ? "columns" : "column", request.grid.rows}}) {
    if (pes == 1) continue;
    stages.push_back(is_ring ? ring_stage(name, pes, request.length, machine)
                             : tree_stage(name, pes, request, machine));
  }
  return stages;
}

Cycle lower_bound(const CollectiveRequest& request, const MachineSpec& machine) {
  const auto [grid, length] = std::pair(request.grid, std::int64_t{request.length});
  const int corner_links = grid.columns > 1 && grid.rows > 1 ? 2 : 1;
  const Cycle last_departure = divide_up(length, std::min(corner_links, machine.ramp.width)) - 1;
  const Cycle by_distance =
      last_departure + diameter(grid) * machine.fabric.hop_cycles + Cycle{2} * machine.ramp.latency;
  if (request.operation != Operation::allreduce) return by_distance;
  const std::int64_t deliveries = 2 * (grid.area() - 1) * length;
  return std::max(by_distance, divide_up(deliveries, grid.area() * machine.ramp.width));
}

}  // namespace

CollectiveModel model_of(const CollectiveRequest& request, const MachineSpec& machine) {
  if (request.grid.area() == 1) return {};
  CollectiveModel model{.lower_bound = lower_bound(request, machine)};
  if (request.operation != Operation::broadcast) model.stages = sum_stages(request, machine);
  if (request.operation != Operation::reduce && request.algorithm != Algorithm::ring) {
    const std::int64_t distance =
        request.algorithm == Algorithm::snake ? request.grid.area() - 1 : diameter(request.grid);
    model.stages.push_back(stream_stage("broadcast", distance, 1, request, machine));
  }
  for (const ModelStage& stage : model.stages) model.cycles += stage.cycles;
  return model;
}

}  // namespace weft::commands
