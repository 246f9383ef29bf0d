// The parts of a JSON report that do not depend on the job.
#include "report/report.hpp"

namespace weft::report {
namespace {

using Object = Json::Object;

/// Where there is no place, the file is empty and the numbers are 0.
Json with_place(Json json, const Span& span) {
  json.add("file", span ? span.file->name : "");
  json.add("line", span ? span.line() : 0);
  json.add("column", span ? span.column() : 0);
  return json;
}

Json diagnostic_json(const Diagnostic& diagnostic) {
  Json json = with_place(Object{{"severity", to_string(diagnostic.severity)},
                                {"code", diagnostic.code},
                                {"message", diagnostic.message}},
                         diagnostic.span);
  json.add("notes", list_of(diagnostic.notes, [](const Note& remark) {
             return with_place(Object{{"message", remark.message}}, remark.span);
           }));
  return json;
}

Json range_json(Phase::Range range) { return Object{{"min", range.min}, {"max", range.max}}; }

Json phase_json(const Phase& phase) {
  return Object{{"name", phase.name},
                {"count", phase.count},
                {"last", range_json(phase.last)},
                {"total", range_json(phase.total)}};
}

Json spread_json(const study::Spread& spread) {
  return Object{{"min", spread.min}, {"max", spread.max}, {"total", spread.total}};
}

Json print_json(const Print& print) {
  return Object{{"cycle", print.cycle}, {"x", print.pe.x}, {"y", print.pe.y}, {"text", print.text}};
}

Json shake_json(const study::ShakeSummary& shake) {
  Json json = Object{{"runs", shake.runs}, {"changed", shake.changed_by.has_value()}};
  if (shake.changed_by) json.add("seed", *shake.changed_by);
  return json;
}

}  // namespace

std::string Report::json_text() const {
  Json whole = json;
  whole.add("diagnostics", list_of(diagnostics, diagnostic_json));
  return whole.text();
}

Json json_heading(std::string_view status) {
  return Object{{"format", json_format}, {"version", version()}, {"status", status}};
}

Report invalid_report(std::vector<Diagnostic> diagnostics) {
  return {.json = json_heading("invalid"), .diagnostics = std::move(diagnostics)};
}

Json budget_json(const Budget& budget) {
  return Object{{"colors", budget.colors},
                {"input_queues", budget.input_queues},
                {"output_queues", budget.output_queues},
                {"microthreads", budget.microthreads},
                {"memory_words", budget.memory_words}};
}

Json program_json(std::string_view status, const study::ProgramSummary& program) {
  Json json = json_heading(status);
  json.add("machine", program.machine);
  json.add("tunings", list_of(program.tunings));
  json.add("fabric", Object{{"width", program.width}, {"height", program.height}});
  json.add("pes", program.pes);
  json.add("budget", budget_json(program.budget));
  json.add("limits", budget_json(program.limits));
  return json;
}

Json run_json(const study::RunSummary& run) {
  Json json = program_json(to_string(run.status), run.program);
  json.add("cycles", run.cycles);
  json.add("wavelet_hops", run.wavelet_hops);
  json.add("modelled_seconds", modelled_seconds(run));
  json.add("simulation_seconds", run.seconds);
  json.add("phases", list_of(run.phases, phase_json));
  json.add("usage", Object{{"busy", spread_json(run.busy)},
                           {"stalled", spread_json(run.stalled)},
                           {"idle", spread_json(run.idle)}});
  json.add("prints", list_of(run.prints, print_json));
  json.add("prints_left_out", run.prints_left_out);
  if (run.shake) json.add("shake", shake_json(*run.shake));
  return json;
}

}  // namespace weft::report
