// The trees of layouts/collectives/shapes.paint, and the time that a reduce over them takes.
//
// Every subtree is a run of neighbouring PEs, so a tree is a shorter one with the same root, and
// the run of that root's last child. The time of each size follows from those of two smaller ones.
#include <bit>

#include "commands/collective/model/stages.hpp"

namespace weft::commands {
namespace {

/// A tree over a run of PEs whose root is the first of them.
struct Tree {
  int children = 0;  ///< The root's.
  int most_children = 0;
  std::int64_t hops = 0;  ///< Of one value from each PE to its parent.
  int depth = 0;
  int last_child = 0;          ///< Its distance from the root.
  int last_grandchildren = 0;  ///< The children of that child.
  Cycle slack = 0;             ///< The measure by which shapes.paint finds the tree of `auto`.
  Cycle flipped = 0;           ///< When the last child could have sent, and turned its switch.
  Cycle free = 0;              ///< When the root's core has taken its last value, or sent it.
  Cycle end = 0;               ///< The same, as late as the link to a parent makes it seem.
  Cycle open = 0;              ///< No sooner can a later child's vector start to reach the root.
};

/// For each size of run from 1 up. shapes.paint solves `auto` without a table, so the plain dynamic
/// program here also serves to check it.
class Forest {
 public:
  Forest(const CollectiveRequest& request, const CollectiveCosts& costs, int pes)
      : algorithm_(request.algorithm),
        costs_(costs),
        stream_(costs.combining(request.values())),
        turns_(costs.combine_turns(request.values())),
        group_(request.group.value_or(static_cast<int>(std::ceil(std::sqrt(pes))))),
        keeping_{{.free = costs.start(3)}},
        streaming_{{.free = costs.start(2) + costs.copy_turns(request.values()),
                    .end = costs.start(2) + stream_}} {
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
    const Cycle way = distance * costs_.hop + costs_.relay;
    const Cycle arrival = child.end + way;
    // A vector that comes early fills the routers between it and the child before, and so takes a
    // buffer's worth of slots from each stream that goes to that child.
    const int routers = distance - front.last_child;
    const Cycle early = front.flipped - costs_.flip - costs_.relay - (arrival - stream_);
    const Cycle taken = std::clamp<Cycle>(
        early, 0, std::min(stream_, front.last_grandchildren * costs_.buffered_cycles()));
    const Cycle received = std::max(arrival, std::max(front.open, front.flipped + taken) + stream_);
    const Cycle begins = front.free + (streams && distance > 1 ? costs_.start(3) : 0);
    const Cycle flipped = std::max(child.free + costs_.flip, child.end + 1) + way;
    return {
        .children = front.children + 1,
        .most_children = std::max({front.children + 1, front.most_children, child.most_children}),
        .hops = front.hops + child.hops + distance,
        .depth = std::max(front.depth, child.depth + 1),
        .last_child = distance,
        .last_grandchildren = child.children,
        .slack = slack(size, distance, streams),
        .flipped = flipped,
        .free = std::max(received, begins + turns_),
        .end = std::max(received, begins + (streams ? stream_ : turns_)),
        .open = std::max(received + switching(routers), flipped)};
  }

  int last_child_at(int size, bool streams) const {
    switch (algorithm_) {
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
    const Cycle arrival =
        streaming_[size - distance - 1].slack + distance * costs_.hop + costs_.relay;
    if (distance == 1) return arrival;
    const Cycle handover = std::max(switching(1), streams ? costs_.start(3) : 0);
    return std::max(arrival, keeping_[distance - 1].slack + stream_ + handover);
  }

  /// A switch turns in the cycle after a vector has left, which one that fits in the `routers`
  /// ahead has done already.
  Cycle switching(int routers) const {
    return stream_ > routers * costs_.buffered_cycles() ? 1 : 0;
  }

  Algorithm algorithm_;
  const CollectiveCosts& costs_;
  Cycle stream_;  ///< For one vector to cross a link.
  Cycle turns_;   ///< For a core to combine one that has waited for it.
  int group_;
  // By size less one: trees whose root keeps the sum, and those whose root streams it to a parent.
  std::vector<Tree> keeping_;
  std::vector<Tree> streaming_;
};

/// A chain is so long on a snake that a table of its sizes would be a waste.
Tree chain_of(std::int64_t others, const CollectiveRequest& request, const CollectiveCosts& costs) {
  if (others == 0) return {};
  return {.children = 1,
          .most_children = 1,
          .hops = others,
          .depth = static_cast<int>(others),
          .end = costs.start(2) + costs.combining(request.values()) +
                 others * (costs.hop + costs.relay)};
}

/// The root takes all the vectors from one side, and only then those from the other.
ModelStage stage_of_sides(std::string_view name, std::int64_t shorter, std::int64_t longer,
                          const CollectiveRequest& request, const CollectiveCosts& costs) {
  const auto side = [&](std::int64_t others) {
    if (request.algorithm == Algorithm::snake) return chain_of(others, request, costs);
    return Forest(request, costs, static_cast<int>(others) + 1).whole();
  };
  const Tree first = side(shorter);
  const Tree second = side(longer);
  const std::int64_t length = request.values();
  // A core that takes several values in a turn gains on those that have waited in its queue.
  const std::int64_t values = length * second.children;
  const std::int64_t queued =
      std::min<std::int64_t>(values, costs.machine.core.input_queues.front());
  const int switches = length > costs.machine.fabric.buffer_wavelets() ? second.children - 1 : 0;
  const Cycle in_turn = first.end + costs.start(3) + costs.combine_turns(queued) +
                        costs.combining(values - queued) + switches;
  return {.name = name,
          .contention = length * std::max({first.most_children, second.most_children,
                                           first.children + second.children}),
          .hops = length * (first.hops + second.hops),
          .links = shorter + longer,
          .distance = longer,
          .depth = std::max(first.depth, second.depth),
          .cycles = shorter > 0 ? std::max(second.end, in_turn) : second.end};
}

}  // namespace

ModelStages tree_stages(const CollectiveRequest& request, const CollectiveCosts& costs) {
  const RootSides row(request.grid.columns, request.root.x);
  const RootSides column(request.grid.rows, request.root.y);
  if (request.algorithm == Algorithm::snake) {
    const std::int64_t pitch = request.grid.columns;
    return {stage_of_sides("snake", row.shorter + column.shorter * pitch,
                           row.longer + column.longer * pitch, request, costs)};
  }
  ModelStages stages;
  for (const auto& [name, sides] : {std::pair{"rows", row}, std::pair{"column", column}}) {
    if (sides.longer == 0) continue;
    stages.push_back(stage_of_sides(name, sides.shorter, sides.longer, request, costs));
  }
  return stages;
}

}  // namespace weft::commands
