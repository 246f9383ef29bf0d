#include <fmt/core.h>

#include "commands/collective/collective.hpp"
#include "commands/shared/run_report.hpp"

namespace weft::commands {
namespace {

std::string request_text(const CollectiveRequest& request, const CollectiveResult& result) {
  const Algorithm chosen = result.algorithm;
  std::string text = fmt::format("The {}", to_string(request.operation));
  if (request.reduction != Reduction::sum)
    text += fmt::format(" ({})", to_string(request.reduction));
  if (request.operation != Operation::barrier)
    text += fmt::format(" of {} on each", counted(request.length, "value"));
  text += fmt::format(" of {}x{} PEs, by `{}`", request.grid.columns, request.grid.rows,
                      to_string(request.algorithm));
  if (chosen != request.algorithm) text += fmt::format(", which chose `{}`", to_string(chosen));
  if (request.group) text += fmt::format(" in groups of {}", *request.group);
  const bool has_root = chosen != Algorithm::ring && request.operation != Operation::all_to_all;
  if (has_root && request.root != Coord{})
    text += fmt::format(", with the root at ({}, {})", request.root.x, request.root.y);
  if (result.ring == RingKernel::plain)
    text += ".\nThe ring of rings.w does not fit this machine, so this is the slower one of ring.w";
  return text + ".\n\n";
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
  report.text = request_text(request, result);
  if (result.run.status == Status::finished) {
    report.text += answer_text(request.operation, result) + '\n' + stages_text(result.model.stages);
    report.json["collective"] = Json{{"operation", to_string(request.operation)},
                                     {"algorithm", to_string(request.algorithm)},
                                     {"chosen_algorithm", to_string(result.algorithm)},
                                     {"length", request.length},
                                     {"reduction", to_string(request.reduction)},
                                     {"root", Json{{"x", request.root.x}, {"y", request.root.y}}},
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
