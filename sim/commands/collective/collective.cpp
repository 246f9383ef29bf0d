#include "commands/collective/collective.hpp"

#include <algorithm>

#include "api/internal.hpp"
#include "commands/collective/collective_check.hpp"

namespace weft::commands {

CollectiveResult run_collective(const CollectiveRequest& request) {
  constexpr std::string_view values_symbol = "grid.values";
  const auto [program, method] = compile_collective(request);
  CollectiveCheck check(request);
  Simulation simulation(program);
  simulation.set(values_symbol, check.take_inputs());

  Run run = run_job(std::move(simulation), request.settings);
  CollectiveRequest as_run = request;
  as_run.algorithm = method.algorithm;
  CollectiveResult result{.run = std::move(run.summary),
                          .algorithm = method.algorithm,
                          .ring = method.ring,
                          .model = model_of(as_run, image_of(program).machine, method.ring)};
  if (result.run.status != Status::finished) return result;

  // Every PE starts at cycle 0. The run itself may last longer, while a reset is on its way.
  for (const Phase& phase : result.run.phases) {
    result.cycles = std::max(result.cycles, phase.total.max);
  }
  if (auto wrong = check.first_wrong_value(run.result.get(values_symbol))) {
    result.run.add_difference(std::move(*wrong));
  }
  result.correct = !result.run.differs;
  return result;
}

}  // namespace weft::commands
