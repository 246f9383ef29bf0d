#include <fmt/core.h>

#include "api/internal.hpp"
#include "commands/collective/collective.hpp"
#include "machine/profile.hpp"

namespace weft::commands {
namespace {

void check_choices(const CollectiveRequest& request) {
  if (request.algorithm == Algorithm::ring && request.operation != Operation::allreduce) {
    fail(Code{"bad-collective"}, {},
         "`ring` leaves the sum on every PE, so it has no {}; ask for `allreduce`, or "
         "for another algorithm",
         to_string(request.operation));
  }
  if (request.group && request.algorithm != Algorithm::two_phase) {
    fail(Code{"bad-collective"}, {}, "only `two-phase` has groups, and the algorithm is `{}`",
         to_string(request.algorithm));
  }
  if (request.group.value_or(1) < 1 || request.length < 1) {
    fail(Code{"bad-collective"}, {}, "a collective's length and group are at least 1");
  }
}

/// Before the layout is evaluated, whose work grows with the grid.
void check_grid(Extent grid, const MachineSpec& machine) {
  if (grid.columns <= machine.fabric.width && grid.rows <= machine.fabric.height) return;
  fail(Code{"fabric-too-large"}, {}, "the grid is {}x{}, and the largest that {} has is {}x{}",
       grid.columns, grid.rows, machine.name, machine.fabric.width, machine.fabric.height);
}

[[noreturn]] void refuse_length(int length, const MachineSpec& machine) {
  constexpr int words_per_value = 2;
  throw Error(error(Code{"collective-length"}, {}, "a length of {} does not fit in a PE of {}",
                    length, machine.name)
                  .with_note(fmt::format("its memory holds {} values, less a few for the code",
                                         machine.core.memory_words / words_per_value)));
}

/// The layout parameters through which `auto` learns the machine's costs.
std::map<std::string, std::string> cost_parameters(const MachineSpec& machine) {
  return {{"HOP_CYCLES", std::to_string(machine.fabric.hop_cycles)},
          {"RELAY_CYCLES", std::to_string(relay_cycles(machine))},
          {"START_CYCLES", std::to_string(relay_start_cycles(machine))},
          {"BUFFER_WAVELETS", std::to_string(machine.fabric.buffer)}};
}

}  // namespace

Program compile_collective(const CollectiveRequest& request) {
  CompileOptions options = request.settings.compile;
  const SourceSearch search = request.settings.search();
  const MachineSpec machine = load_machine(options.machine, options.tunings, search);
  check_choices(request);
  check_grid(request.grid, machine);
  if (request.length > machine.core.memory_words) refuse_length(request.length, machine);

  options.parameters = cost_parameters(machine);
  options.parameters.insert({{"OPERATION", std::string(to_string(request.operation))},
                             {"ALGORITHM", std::string(to_string(request.algorithm))},
                             {"W", std::to_string(request.grid.columns)},
                             {"H", std::to_string(request.grid.rows)},
                             {"N", std::to_string(request.length)},
                             {"GROUP", std::to_string(request.group.value_or(0))}});
  try {
    return compile(bundled_source("layouts/collectives/timed.paint"), options, search);
  } catch (const Error& refusal) {
    if (refusal.diagnostics().front().code != "memory-budget") throw;
    refuse_length(request.length, machine);
  }
}

void replace_scalar_allreduce(Algorithm algorithm, CompileOptions& options, SourceSearch& search) {
  options.parameters.merge(cost_parameters(load_machine(options.machine, options.tunings, search)));
  options.parameters["ALLREDUCE"] = to_string(algorithm);
  search.strings["scalar_allreduce.w"] =
      fmt::format(R"(import "{}kernels/collectives/one_value.w";)", bundled_prefix);
}

}  // namespace weft::commands
