#include "report/collective_report.hpp"

#include <fmt/core.h>

#include "report/text.hpp"

namespace weft::report {
namespace {

using Object = Json::Object;

std::string request_text(const study::CollectiveRequest& request) {
  return fmt::format("The {} of {} on each of {}x{} PEs, by `{}`{}.\n\n",
                     to_string(request.operation), counted(request.length, "value"),
                     request.grid.columns, request.grid.rows, to_string(request.algorithm),
                     request.group ? fmt::format(" in groups of {}", *request.group) : "");
}

std::string answer_text(study::Operation operation, const study::CollectiveResult& result) {
  const auto beside = [&](Cycle other) {
    if (other == 0) return grouped(other);
    return fmt::format("{} (the run took {:.2f} times that)", grouped(other),
                       static_cast<double>(result.cycles) / static_cast<double>(other));
  };
  const char* right =
      operation == study::Operation::reduce ? "correct on the root" : "correct on every PE";
  return table("<<", {{"result", result.correct ? right : "WRONG"},
                      {"cycles", grouped(result.cycles)},
                      {"model", beside(result.model.cycles)},
                      {"lower bound", beside(result.model.lower_bound)}});
}

std::string stages_text(const std::vector<study::ModelStage>& stages) {
  if (stages.empty()) return "";
  std::vector<Row> rows{
      {"model", "contention C", "hops E", "links", "distance L", "depth D", "cycles"}};
  for (const study::ModelStage& stage : stages) {
    rows.push_back({std::string(stage.name), grouped(stage.contention), grouped(stage.hops),
                    grouped(stage.links), grouped(stage.distance), grouped(stage.depth),
                    grouped(stage.cycles)});
  }
  return table("<>>>>>>", rows) + '\n';
}

Json stage_json(const study::ModelStage& stage) {
  return Object{{"name", stage.name},    {"contention", stage.contention}, {"hops", stage.hops},
                {"links", stage.links},  {"distance", stage.distance},     {"depth", stage.depth},
                {"cycles", stage.cycles}};
}

}  // namespace

Report collective_report(const study::CollectiveRequest& request,
                         const study::CollectiveResult& result) {
  Report report{.text = request_text(request),
                .json = run_json(result.run),
                .diagnostics = result.run.diagnostics};
  if (result.run.status == Status::finished) {
    report.text += answer_text(request.operation, result) + '\n' + stages_text(result.model.stages);
    report.json.add("collective",
                    Object{{"operation", to_string(request.operation)},
                           {"algorithm", to_string(request.algorithm)},
                           {"length", request.length},
                           {"cycles", result.cycles},
                           {"correct", result.correct},
                           {"model_cycles", result.model.cycles},
                           {"lower_bound_cycles", result.model.lower_bound},
                           {"model_stages", list_of(result.model.stages, stage_json)}});
  }
  report.text += run_text(result.run);
  return report;
}

}  // namespace weft::report
