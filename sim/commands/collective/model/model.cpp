#include "commands/collective/model/stages.hpp"

namespace weft::commands {
namespace {

/// The hops from the root to the farthest PE, along the routes of the algorithm.
std::int64_t farthest_from_root(const CollectiveRequest& request) {
  const RootSides row(request.grid.columns, request.root.x);
  const RootSides column(request.grid.rows, request.root.y);
  const int pitch = request.algorithm == Algorithm::snake ? request.grid.columns : 1;
  return row.longer + std::int64_t{column.longer} * pitch;
}

/// One stream that crosses a link into each PE, or out of each.
ModelStage stream_stage(std::string_view name, Cycle stream, const CollectiveRequest& request,
                        const CollectiveCosts& costs) {
  const std::int64_t links = request.grid.area() - 1;
  const std::int64_t distance = farthest_from_root(request);
  return {.name = name,
          .contention = request.values(),
          .hops = links * request.values(),
          .links = links,
          .distance = distance,
          .depth = 1,
          .cycles = costs.start(2) + stream + distance * costs.hop + costs.relay};
}

ModelStage broadcast_stage(const CollectiveRequest& request, const CollectiveCosts& costs) {
  // After a reduce, a PE in the root's column has given two input queues to the sums.
  const bool is_third = request.operation != Operation::broadcast && request.grid.columns > 1 &&
                        request.grid.rows > 1 && request.algorithm != Algorithm::snake;
  return stream_stage("broadcast", costs.copying(request.values(), is_third ? 2 : 0), request,
                      costs);
}

/// in_router.w
ModelStages in_router_stages(const CollectiveRequest& request, const CollectiveCosts& costs) {
  const int length = request.values();
  const Cycle stream = costs.combining(length);
  ModelStages stages{stream_stage("routers", stream, request, costs)};
  if (request.operation == Operation::reduce) return stages;

  // The result follows close behind the values, so it adds only the way back.
  ModelStage& back = stages.emplace_back(stream_stage("broadcast", 0, request, costs));
  back.cycles -= costs.start(2);
  if (length <= costs.buffered_length) return stages;
  const ScalarSpec& scalar = costs.machine.scalar;
  // The root's two threads keep in step, and both their streams come down its ramp.
  const Cycle turns =
      std::max<Cycle>(2 * costs.combine_turns(length), 2 * length / costs.machine.ramp.width);
  back.cycles += std::max<Cycle>(turns - stream, 0) + 2 * scalar.launch + costs.start(2) +
                 scalar.resume + scalar.join;
  return stages;
}

ModelStages stages_of(const CollectiveRequest& request, const CollectiveCosts& costs) {
  if (request.operation == Operation::all_to_all) return all_to_all_stages(request, costs);
  if (request.operation == Operation::broadcast) return {broadcast_stage(request, costs)};
  if (request.operation == Operation::all_gather || request.algorithm == Algorithm::ring)
    return ring_stages(request, costs);
  if (request.algorithm == Algorithm::in_router) return in_router_stages(request, costs);
  ModelStages stages = tree_stages(request, costs);
  if (request.operation != Operation::reduce) stages.push_back(broadcast_stage(request, costs));
  return stages;
}

}  // namespace

CollectiveModel model_of(const CollectiveRequest& request, const MachineSpec& machine,
                         RingKernel ring) {
  if (request.grid.area() == 1) return {};
  const CollectiveCosts costs(machine);
  CollectiveModel model{.stages = ring == RingKernel::plain ? plain_ring_stages(request, costs)
                                                            : stages_of(request, costs),
                        .lower_bound = least_cycles(request, machine)};
  // A barrier stores its one before, and loads, returns and stores the count after.
  if (request.operation == Operation::barrier) model.stages.back().cycles += 4 * costs.operation;
  for (const ModelStage& stage : model.stages) model.cycles += stage.cycles;
  return model;
}

}  // namespace weft::commands
