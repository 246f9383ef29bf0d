// The allreduce of kernels/collectives/ring.w: two laps of the whole vector round every row, and
// two round every column. The counts of scalar operations are fitted to runs.
#include "commands/collective/model/stages.hpp"

namespace weft::commands {
namespace {

Cycle lap_cycles(std::int64_t pes, std::int64_t length, const CollectiveCosts& costs) {
  constexpr int always_buffered = 6;  // As in `ring_lap`.
  const Cycle onward = costs.hop + costs.relay;
  const Cycle trip = (pes - 1) * onward + (pes - 2) * costs.hop;
  if (length <= pes) {  // One value at a time.
    const Cycle first_value = trip + (3 * pes / 2 + (length > 1 ? 10 : 0)) * costs.operation;
    return 18 * costs.operation + std::max(first_value, 15 * (length - 1) * costs.operation);
  }

  const std::int64_t chunk = (length + pes - 1) / pes;
  const ScalarSpec& scalar = costs.machine.scalar;
  const Cycle threads = 2 * (scalar.launch + scalar.resume) + scalar.join + 9 * costs.operation;
  const Cycle step = 22 * costs.operation + (length > always_buffered * pes ? threads : 0) +
                     std::max(costs.combining(chunk), 2 * costs.combine_turns(chunk));
  return 10 * costs.operation +
         std::max((pes - 1) * step, trip + (pes - 1) * costs.combining(chunk));
}

}  // namespace

ModelStages plain_ring_stages(const CollectiveRequest& request, const CollectiveCosts& costs) {
  ModelStages stages;
  for (const auto& [name, size] :
       {std::pair{"rows", request.grid.columns}, std::pair{"columns", request.grid.rows}}) {
    if (size == 1) continue;
    const std::int64_t pes = size;
    const std::int64_t links = 2 * (pes - 1);
    const std::int64_t on_a_link = 2 * (request.length - request.length / pes);
    stages.push_back({.name = name,
                      .contention = on_a_link,
                      .hops = on_a_link * links,
                      .links = links,
                      .distance = 2 * (2 * pes - 3),
                      .depth = 2 * (pes - 1),
                      .cycles = 2 * lap_cycles(pes, request.length, costs)});
  }
  return stages;
}

}  // namespace weft::commands
