#include <fmt/core.h>

#include "commands/collective/collective.hpp"
#include "commands/shared/run_report.hpp"

namespace weft::commands {
namespace {

std::string request_text(const CollectiveRequest& request) {
  return fmt::format("The {} of {} on each of {}x{} PEs, by `{}`{}.\n\n",
                     to_string(request.operation), counted(request.length, "value"),
                     request.grid.columns, request.grid.rows, to_string(request.algorithm),
                     request.group ? fmt::format(" in groups of {}", *request.group) : "");
}

std::string answer_text(Operation operation, const CollectiveResult& result) {
  const auto beside = [&](Cycle other) {
    if (other == 0) return grouped(other);
    return fmt::format("{} (the run took {:.2f} times that)", grouped(other),
                       static_cast<double>(result.cycles) / static_cast<double>(other));
  };
  const char* right =
      operation == Operation::reduce ? "correct on the root" : "correct on every PE";
  return table("<<", {{"result", result.correct ? right : "WRONG"},
                      {"cycles", grouped(result.cycles)},
                      {"model", beside(result.model.cycles)},
                      {"lower bound", beside(result.model.lower_bound)}});
}

std::string stages_text(const std::vector<ModelStage>& stages) {
  if (stages.empty()) return "";
  std::vector<Row> rows{
      {"model", "contention C", "hops E", "links", "distance L", "depth D", "cycles"}};
  for (const ModelStage& stage : stages) {
    rows.push_back({std::string(stage.name), grouped(stage.contention), grouped(stage.hops),
                    grouped(stage.links), grouped(stage.distance), grouped(stage.depth),
                    grouped(stage.cycles)});
  }
  return table("<>>>>>>", rows) + '\n';
}

Json stage_json(const ModelStage& stage) {
  return Json{{"name", stage.name},    {"contention", stage.contention}, {"hops", stage.hops},
              {"links", stage.links},  {"distance", stage.distance},     {"depth", stage.depth},
              {"cycles", stage.cycles}};
}

std::vector<Figure> figures_of(const CollectiveResult& result) {
  std::vector<Figure> figures{
      cycles_figure(result.cycles),
      {"model_cycles", "Modelled time (cycles)", result.model.cycles},
      {"lower_bound_cycles", "Lower bound (cycles)", result.model.lower_bound},
      {"correct", "correct", result.correct, Figure::Kind::detail}};
  if (result.run.status == Status::finished) return figures;
  for (Figure& figure : figures) figure.value = {};
  return figures;
}

}  // namespace

Report collective_report(const CollectiveRequest& request, const CollectiveResult& result) {
  Report report = run_report(result.run, figures_of(result));
  report.text = request_text(request);
  if (result.run.status == Status::finished) {
    report.text += answer_text(request.operation, result) + '\n' + stages_text(result.model.stages);
    report.json["collective"] = Json{{"operation", to_string(request.operation)},
                                     {"algorithm", to_string(request.algorithm)},
                                     {"length", request.length},
                                     {"cycles", result.cycles},
                                     {"correct", result.correct},
                                     {"model_cycles", result.model.cycles},
                                     {"lower_bound_cycles", result.model.lower_bound},
                                     {"model_stages", list_of(result.model.stages, stage_json)}};
  }
  report.text += run_text(result.run);
  return report;
}

}  // namespace weft::commands
