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
TimedLayout layout_for(const CollectiveRequest& request, Method method,
                       const MachineSpec& machine) {
  Algorithm algorithm = method.algorithm;
  if (method.ring == RingKernel::plain)
    return {"timed", {{"OPERATION", "allreduce"}, {"ALGORITHM", "ring"}}};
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
             {"BUFFERED_CHUNK", std::to_string(costs.buffered_chunk())},
             {"STEP_CYCLES", std::to_string(costs.step_cycles)},
             {"LONG_CHUNK", std::to_string(costs.long_chunk)},
             {"WRAP_X", std::to_string(machine.fabric.wrap_x)},
             {"WRAP_Y", std::to_string(machine.fabric.wrap_y)}}};
  }

  LayoutParameters rooted{what,
                          how,
                          {"ROOT_X", std::to_string(request.root.x)},
                          {"ROOT_Y", std::to_string(request.root.y)}};
  if (algorithm == Algorithm::in_router) {
    if (operation != Operation::broadcast) {
      rooted["BUFFERED_LENGTH"] = std::to_string(costs.buffered_length);
      return {"timed/in_router", rooted};
    }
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

CollectiveProgram compile_by(Method method, const CollectiveRequest& request,
                             const MachineSpec& machine) {
  auto [name, parameters] = layout_for(request, method, machine);
  CompileOptions options = request.settings.compile;
  options.parameters = std::move(parameters);
  options.parameters.insert({{"W", std::to_string(request.grid.columns)},
                             {"H", std::to_string(request.grid.rows)},
                             {"N", std::to_string(request.values())}});
  try {
    const Source layout = bundled_source(fmt::format("layouts/collectives/{}.paint", name));
    return {compile(layout, options, request.settings.search()), method};
  } catch (const Error& refusal) {
    if (refusal.diagnostics().front().code != "memory-budget") throw;
    refuse_length(request, machine);
  }
}

/// Whether a program was refused only for needing more than the machine has.
bool exceeds_budget(const Error& refusal) {
  constexpr std::array<std::string_view, 5> codes{"too-many-colors", "too-many-positions",
                                                  "queue-budget", "microthread-budget",
                                                  "collective-length"};
  const auto& found = refusal.diagnostics().front().code;
  return std::ranges::any_of(codes, [&](std::string_view code) { return found == code; });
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

  const std::vector<Method> methods = methods_for(request, machine);
  for (std::size_t i = 0; i + 1 < methods.size(); ++i) {
    try {
      return compile_by(methods[i], request, machine);
    } catch (const Error& refusal) {
      if (!exceeds_budget(refusal)) throw;
    }
  }
  return compile_by(methods.back(), request, machine);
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
