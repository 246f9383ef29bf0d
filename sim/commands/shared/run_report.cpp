#include "commands/shared/run_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/shared/energy.hpp"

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

Report run_report(const RunSummary& run, std::vector<Figure> own) {
  using Kind = Figure::Kind;
  own.insert(own.end(), {{"pes", "PEs", run.program.pes, Kind::detail},
                         {"wavelet_hops", "Traffic (wavelet hops)", run.wavelet_hops, Kind::detail},
                         {"memory_words", "Memory on a PE (16-bit words)",
                          std::int64_t{run.program.budget.memory_words}, Kind::detail}});
  std::ranges::move(energy_figures(run), std::back_inserter(own));
  own.push_back({"simulation_seconds", "Simulation time (seconds)", run.seconds, Kind::wall_time});
  ProgramSummary in_order = run.program;
  std::ranges::sort(in_order.tunings);
  return {.json = run_json(run),
          .diagnostics = run.diagnostics,
          .status = run.status,
          .made_on = machine_text(in_order),
          .figures = std::move(own)};
}

Figure cycles_figure(Figure::Value cycles) { return {"cycles", "Time (cycles)", cycles}; }

void add_phase_figures(const RunSummary& run, std::vector<Figure>& figures) {
  for (const Phase& phase : run.phases) {
    for (const auto& [part, range] :
         {std::pair{"last", phase.last}, std::pair{"total", phase.total}}) {
      figures.emplace_back(phase_figure(fmt::format("{}{}.{}", phase_prefix, phase.name, part)))
          .value = range.max;
    }
  }
}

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
  if (!program.layout_prints.empty()) json["layout_prints"] = program.layout_prints;
  return json;
}

Json run_json(const RunSummary& run) {
  Json json = program_json(to_string(run.status), run.program);
  json["cycles"] = run.cycles;
  json["wavelet_hops"] = run.wavelet_hops;
  json["modelled_seconds"] = modelled_seconds(run);
  json["simulation_seconds"] = run.seconds;
  json["phases"] = list_of(run.phases, phase_json);
  for (std::size_t index = 0; const fabric::EventCounts& counts : run.counts.phases) {
    json["phases"][index++].update(Json{{"counts", counts_json(counts)},
                                        {"joules", event_joules(counts, run.program.energy)}});
  }
  json["counts"] = counts_json(run.counts.all);
  json["energy"] = energy_json(run);
  json["usage"] = Json{{"busy", spread_json(run.busy)},
                       {"stalled", spread_json(run.stalled)},
                       {"idle", spread_json(run.idle)}};
  json["prints"] = list_of(run.prints, print_json);
  json["prints_left_out"] = run.prints_left_out;
  if (run.shake) json["shake"] = shake_json(*run.shake);
  return json;
}

}  // namespace weft::commands
