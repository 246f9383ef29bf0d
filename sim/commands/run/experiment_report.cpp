#include "commands/run/experiment_report.hpp"

#include "commands/shared/run_report.hpp"
#include "output/text.hpp"

namespace weft::commands {

Report experiment_report(const ExperimentResult& result) {
  Report report = run_report(result.run, {cycles_figure(result.run.cycles)});
  add_phase_figures(result.run, report.figures);
  report.text = prints_text(result.run) + run_text(result.run);
  if (result.expectations.empty()) return report;

  std::vector<Row> rows;
  Json verdicts = Json::array();
  for (const auto& [name, met] : result.expectations) {
    rows.push_back({name, met ? "as expected" : "NOT AS EXPECTED"});
    verdicts.emplace_back(Json{{"name", name}, {"met", met}});
  }
  report.text += '\n' + table("<<", rows);
  report.json["expectations"] = std::move(verdicts);
  return report;
}

}  // namespace weft::commands
