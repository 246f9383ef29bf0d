#include <fmt/core.h>

#include "api/internal.hpp"
#include "commands/collective/collective.hpp"
#include "commands/collective/model/costs.hpp"
#include "machine/profile.hpp"

namespace weft::commands {
namespace {

using LayoutParameters = std::map<std::string, std::string>;

/// A layout of layouts/collectives.
struct TimedLayout {
  std::string_view name;
  LayoutParameters parameters;
};

[[noreturn]] void refuse_length(const CollectiveRequest& request, const MachineSpec& machine) {
  constexpr int words_per_value = 2;
  Diagnostic refusal =
      error(Code{"collective-length"}, {}, "a length of {} does not fit in a PE of {}",
            request.length, machine.name)
          .with_note(fmt::format("its `core.memory_words` hold {} values, less a few for the code",
                                 machine.core.memory_words / words_per_value));
  if (request.operation != Operation::all_to_all) throw Error(refusal);
  throw Error(std::move(refusal).with_note(fmt::format(
      "an all-to-all needs two arrays, each with room for a longest chunk from all {} PEs",
      request.grid.area())));
}

/// Those through which `auto` learns the machine's costs.
LayoutParameters cost_parameters(const MachineSpec& machine) {
  const CollectiveCosts costs(machine);
  return {{"HOP_CYCLES", std::to_string(costs.hop)},
          {"RELAY_CYCLES", std::to_string(costs.relay)},
          {"START_CYCLES", std::to_string(costs.start(3))},
          {"BUFFER_WAVELETS", std::to_string(costs.buffered_cycles())}};
}

/// Those that only one family of layouts takes.
TimedLayout layout_for(const CollectiveRequest& request, Algorithm algorithm,
                       const MachineSpec& machine) {
  if (request.operation == Operation::all_to_all) return {"timed/all_to_all", {}};

  // Only a ring leaves out the values that are not a PE's own.
  const bool whole = request.operation == Operation::reduce_scatter && algorithm != Algorithm::ring;
  const Operation operation = whole ? Operation::allreduce : request.operation;
  const CollectiveCosts costs(machine);
  const LayoutParameters::value_type what{"OPERATION", to_string(operation)};
  const LayoutParameters::value_type how{"REDUCTION", to_string(request.reduction)};
  if (algorithm == Algorithm::ring) {
    return {"timed/rings",
            {what,
             how,
             {"DUPLEX", costs.is_duplex() ? "1" : "0"},
             {"WRAP_X", std::to_string(machine.fabric.wrap_x)},
             {"WRAP_Y", std::to_string(machine.fabric.wrap_y)}}};
  }

  LayoutParameters rooted{what,
                          how,
                          {"ROOT_X", std::to_string(request.root.x)},
                          {"ROOT_Y", std::to_string(request.root.y)}};
  if (algorithm == Algorithm::in_router) {
    if (operation != Operation::broadcast) return {"timed/in_router", rooted};
    algorithm = Algorithm::chain;  // The routers make the copies for it as well.
  }
  LayoutParameters trees = cost_parameters(machine);
  trees.insert({what,
                {"ALGORITHM", std::string(to_string(algorithm))},
                {"GROUP", std::to_string(request.group.value_or(0))}});
  // collectives.w is the simpler library, and so the better one to meet in a profile.
  const Cycle stream = costs.combining(request.values());
  const bool is_plain = request.reduction == Reduction::sum && request.root == Coord{} &&
                        operation != Operation::barrier && stream == request.length;
  if (is_plain) return {"timed", trees};
  rooted.merge(trees);
  rooted["STREAM_CYCLES"] = std::to_string(stream);
  return {"timed/rooted", rooted};
}

CollectiveProgram compile_by(Algorithm algorithm, const CollectiveRequest& request,
                             const MachineSpec& machine) {
  auto [name, parameters] = layout_for(request, algorithm, machine);
  CompileOptions options = request.settings.compile;
  options.parameters = std::move(parameters);
  options.parameters.insert({{"W", std::to_string(request.grid.columns)},
                             {"H", std::to_string(request.grid.rows)},
                             {"N", std::to_string(request.values())}});
  try {
    const Source layout = bundled_source(fmt::format("layouts/collectives/{}.paint", name));
    return {compile(layout, options, request.settings.search()), algorithm};
  } catch (const Error& refusal) {
    if (refusal.diagnostics().front().code != "memory-budget") throw;
    refuse_length(request, machine);
  }
}

}  // namespace

CollectiveProgram compile_collective(const CollectiveRequest& request) {
  const CompileOptions& options = request.settings.compile;
  const MachineSpec machine =
      load_machine(options.machine, options.tunings, request.settings.search());
  check_request(request, machine);
  const bool deals = request.operation == Operation::all_to_all;
  if (std::max<std::int64_t>(request.values(), deals ? request.grid.area() : 0) >
      machine.core.memory_words) {
    refuse_length(request, machine);
  }

  const Algorithm chosen = chosen_algorithm(request, machine);
  try {
    return compile_by(chosen, request, machine);
  } catch (const Error&) {
    // A tree needs less code and fewer colors, queues and threads than a ring.
    if (chosen == request.algorithm || deals || request.operation == Operation::all_gather) throw;
  }
  return compile_by(Algorithm::automatic, request, machine);
}

void replace_scalar_allreduce(Algorithm algorithm, CompileOptions& options, SourceSearch& search) {
  const MachineSpec machine = load_machine(options.machine, options.tunings, search);
  check_algorithm(algorithm, machine);
  const bool in_router = algorithm == Algorithm::in_router;
  search.strings["scalar_allreduce.w"] =
      fmt::format(R"(import "{}kernels/collectives/{}.w";)", bundled_prefix,
                  in_router ? "one_value_in_router" : "one_value");
  if (in_router) return;
  options.parameters.merge(cost_parameters(machine));
  options.parameters["ALLREDUCE"] = to_string(algorithm);
}

}  // namespace weft::commands
