// The parts of a JSON report that do not depend on the job.
#include "commands/shared/run_report.hpp"

namespace weft::commands {
namespace {

Json range_json(Phase::Range range) { return Json{{"min", range.min}, {"max", range.max}}; }

Json phase_json(const Phase& phase) {
  return Json{{"name", phase.name},
              {"count", phase.count},
              {"last", range_json(phase.last)},
              {"total", range_json(phase.total)}};
}

Json spread_json(const Spread& spread) {
  return Json{{"min", spread.min}, {"max", spread.max}, {"total", spread.total}};
}

Json print_json(const Print& print) {
  return Json{{"cycle", print.cycle}, {"x", print.pe.x}, {"y", print.pe.y}, {"text", print.text}};
}

Json shake_json(const ShakeSummary& shake) {
  Json json{{"runs", shake.runs}, {"changed", shake.changed_by.has_value()}};
  if (shake.changed_by) json["seed"] = *shake.changed_by;
  return json;
}

}  // namespace

Json budget_json(const Budget& budget) {
  return Json{{"colors", budget.colors},
              {"input_queues", budget.input_queues},
              {"output_queues", budget.output_queues},
              {"microthreads", budget.microthreads},
              {"memory_words", budget.memory_words}};
}

Json program_json(std::string_view status, const ProgramSummary& program) {
  Json json = json_heading(status);
  json["machine"] = program.machine;
  json["tunings"] = program.tunings;
  json["fabric"] = Json{{"width", program.width}, {"height", program.height}};
  json["pes"] = program.pes;
  json["budget"] = budget_json(program.budget);
  json["limits"] = budget_json(program.limits);
  return json;
}

Json run_json(const RunSummary& run) {
  Json json = program_json(to_string(run.status), run.program);
  json["cycles"] = run.cycles;
  json["wavelet_hops"] = run.wavelet_hops;
  json["modelled_seconds"] = modelled_seconds(run);
  json["simulation_seconds"] = run.seconds;
  json["phases"] = list_of(run.phases, phase_json);
  json["usage"] = Json{{"busy", spread_json(run.busy)},
                       {"stalled", spread_json(run.stalled)},
                       {"idle", spread_json(run.idle)}};
  json["prints"] = list_of(run.prints, print_json);
  json["prints_left_out"] = run.prints_left_out;
  if (run.shake) json["shake"] = shake_json(*run.shake);
  return json;
}

}  // namespace weft::commands
