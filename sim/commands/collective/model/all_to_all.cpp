// The all-to-all of kernels/collectives/all_to_all.w.
//
// In one direction, each PE handles a message from itself and then one from each PE behind it. It
// ends one when it has done its own work, has had it from the PE behind, and has found room for it
// in the PE ahead. For long vectors that comes to the messages' lengths laid end to end.
#include <ranges>

#include "commands/collective/chunks.hpp"
#include "commands/collective/model/stages.hpp"

namespace weft::commands {
namespace {

/// The PEs are in the order of the direction. Each keeps `sizes` of every message, and its clock in
/// `free` is moved on.
void deal_one_way(const std::vector<std::int64_t>& sizes, std::vector<Cycle>& free,
                  const CollectiveCosts& costs) {
  const MachineSpec& machine = costs.machine;
  const Cycle link = costs.hop + costs.relay;
  const Cycle keep_start = machine.scalar.loop + 3 * costs.operation + costs.varying_start(2);
  const Cycle pass_start = costs.varying_start(2);
  const Cycle room =
      costs.copying(machine.queue_wavelets(machine.core.output_queues.front(), true) +
                    machine.queue_wavelets(machine.core.input_queues.front(), false));
  const auto pes = static_cast<int>(sizes.size());
  std::vector<std::int64_t> ahead(pes);  // The values that a PE passes on.
  for (int pe = pes - 2; pe >= 0; --pe) ahead[pe] = ahead[pe + 1] + sizes[pe + 1];

  std::vector<Cycle> crossed(pes);  // When the link out of a PE has carried all so far.
  for (int sender = pes - 1; sender >= 0; --sender) {
    for (int pe = sender; pe < pes; ++pe) {
      const Cycle stream = costs.copying(ahead[pe]);
      Cycle passes = free[pe] + pass_start;
      Cycle arrived = 0;
      if (pe > sender) {
        arrived = ahead[pe - 1] > 0 ? crossed[pe - 1] + link : 0;
        const Cycle kept = free[pe] + keep_start + costs.copy_turns(sizes[pe]);
        passes = std::max(kept, sizes[pe] > 0 ? arrived - stream : 0) + pass_start;
      }
      free[pe] = std::max(passes + costs.copy_turns(ahead[pe]), arrived);
      if (ahead[pe] == 0) continue;
      const Cycle taken = free[pe + 1] + keep_start + stream - room;
      crossed[pe] = std::max({std::max(passes, crossed[pe]) + stream, arrived, taken});
      free[pe] = std::max(
          {free[pe], taken, crossed[pe] - costs.copying(machine.core.output_queues.front())});
    }
  }
}

ModelStage deal_stage(std::string_view name, int pes, std::int64_t length, int times,
                      const CollectiveCosts& costs) {
  const ScalarSpec& scalar = costs.machine.scalar;
  ModelStage stage{.name = name, .links = 2 * (pes - 1), .distance = pes - 1, .depth = pes - 1};
  std::vector<std::int64_t> sizes;
  for (int pe = 0; pe < pes; ++pe) {
    const Chunk own = Chunk{0, length}.part(pes, pe);
    sizes.push_back(own.size());
    const std::int64_t sent = (pe + 1) * (length - own.end) + (pes - pe) * own.first;
    stage.contention = std::max(stage.contention, times * sent);
    stage.hops += times * sent;
  }

  // Before each line's exchange a PE finds its bounds and copies its own piece. In the loop over
  // a grid's rows it has too few registers, and goes to memory for much of that.
  const Cycle own_piece = (times > 1 ? 56 : 20) * costs.operation + scalar.repoint +
                          sizes.back() / costs.machine.vector.move_rate;
  const Cycle loop_ends = scalar.loop + costs.operation + scalar.branch;
  const auto once_more = [&](std::vector<Cycle>& free) {
    for (Cycle& clock : free) clock += own_piece;
    for (int direction = 0; direction < 2; ++direction) {
      deal_one_way(sizes, free, costs);
      for (Cycle& clock : free) clock += loop_ends;
      std::ranges::reverse(sizes);
      std::ranges::reverse(free);
    }
    return std::ranges::max(free);
  };
  // An exchange starts before the last has ended, and all later ones gain as much as the second.
  std::vector<Cycle> free(pes);
  const Cycle first = once_more(free);
  stage.cycles = first + (times - 1) * (once_more(free) - first);
  return stage;
}

}  // namespace

ModelStages all_to_all_stages(const CollectiveRequest& request, const CollectiveCosts& costs) {
  const auto [columns, rows] = request.grid;
  ModelStages stages;
  if (rows > 1) stages.push_back(deal_stage("columns", rows, request.length, 1, costs));
  if (columns > 1)
    stages.push_back(deal_stage("rows", columns, (request.length - 1) / rows + 1, rows, costs));
  // On a single line, the vector is first copied to the spare array.
  if (stages.size() == 1) stages[0].cycles += request.length / costs.machine.vector.move_rate;
  return stages;
}

}  // namespace weft::commands
