// What no program can beat that sends each f32 as a wavelet. docs/collectives.md has the arguments.
#include "commands/collective/chunks.hpp"
#include "commands/collective/model/stages.hpp"

namespace weft::commands {
namespace {

std::int64_t share_of(std::int64_t all, std::int64_t ways) { return (all + ways - 1) / ways; }

/// The rows or the columns, as the fabric joins them.
struct FabricAxis {
  int size = 1;
  bool wraps = false;

  int farthest_from(int at) const { return wraps ? size / 2 : std::max(at, size - 1 - at); }
  int links_at_an_end() const { return size == 1 ? 0 : links_across(); }
  int links_across() const { return wraps ? 2 : 1; }
};

class LowerBound {
 public:
  LowerBound(const CollectiveRequest& request, const MachineSpec& machine)
      : request_(request),
        machine_(machine),
        x_{request.grid.columns, machine.fabric.wrap_x != 0},
        y_{request.grid.rows, machine.fabric.wrap_y != 0} {}

  Cycle cycles() const {
    const std::int64_t length = request_.values();
    const std::int64_t pes = request_.grid.area();
    // The first PE has a shortest chunk, and the last a longest.
    const std::int64_t not_own = length - chunk_size({0, 0});
    const std::int64_t longest = chunk_size({x_.size - 1, y_.size - 1});
    const int diameter = hops_from({0, 0});
    switch (request_.operation) {
      case Operation::reduce:
      case Operation::broadcast: return through_a_corner(length, hops_from(request_.root));
      case Operation::allreduce:
      case Operation::barrier: {
        const std::int64_t deliveries = machine_.fabric.adder != 0 ? 0 : 2 * (pes - 1) * length;
        return std::max(through_a_corner(length, diameter),
                        share_of(deliveries, pes * machine_.ramp.width));
      }
      case Operation::all_gather:
      case Operation::reduce_scatter:
        return std::max(through_a_corner(longest, diameter), through_a_corner(not_own, 1));
      case Operation::all_to_all:
        return std::max({through_a_corner(longest, diameter),
                         through_a_corner(longest * (pes - 1), 1), across_the_middle()});
    }
    return 0;
  }

 private:
  std::int64_t chunk_size(Coord pe) const {
    return chunk_of(pe, request_.grid, request_.length).size();
  }

  int hops_from(Coord pe) const { return x_.farthest_from(pe.x) + y_.farthest_from(pe.y); }

  /// So many wavelets enter or leave a corner's core, and each must travel so many hops.
  Cycle through_a_corner(std::int64_t wavelets, int hops) const {
    const int links = x_.links_at_an_end() + y_.links_at_an_end();
    const int rate = std::min(links * machine_.fabric.link_width, machine_.ramp.width);
    return share_of(wavelets, rate) - 1 + Cycle{hops} * machine_.fabric.hop_cycles +
           Cycle{2} * machine_.ramp.latency;
  }

  /// Every PE of the left or the bottom half has all the other half's chunks to send there.
  Cycle across_the_middle() const {
    const Chunk whole{0, request_.length};
    std::int64_t on_the_right = 0;
    for (int y = 0; y < y_.size; ++y) {
      const Chunk band = whole.part(y_.size, y);
      on_the_right += band.end - band.part(x_.size, x_.size / 2).first;
    }
    const std::int64_t above = whole.end - whole.part(y_.size, y_.size / 2).first;
    const int width = machine_.fabric.link_width;
    return std::max(share_of(x_.size / 2 * on_the_right, std::int64_t{width} * x_.links_across()),
                    share_of(y_.size / 2 * above, std::int64_t{width} * y_.links_across()));
  }

  const CollectiveRequest& request_;
  const MachineSpec& machine_;
  FabricAxis x_;
  FabricAxis y_;
};

}  // namespace

Cycle least_cycles(const CollectiveRequest& request, const MachineSpec& machine) {
  return LowerBound(request, machine).cycles();
}

}  // namespace weft::commands
