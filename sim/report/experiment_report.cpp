#include "report/experiment_report.hpp"

#include "report/text.hpp"

namespace weft::report {

Report experiment_report(const study::ExperimentResult& result) {
  Report report{.text = prints_text(result.run) + run_text(result.run),
                .json = run_json(result.run),
                .diagnostics = result.run.diagnostics};
  if (result.expectations.empty()) return report;

  std::vector<Row> rows;
  Json::List verdicts;
  for (const auto& [name, met] : result.expectations) {
    rows.push_back({name, met ? "as expected" : "NOT AS EXPECTED"});
    verdicts.emplace_back(Json::Object{{"name", name}, {"met", met}});
  }
  report.text += '\n' + table("<<", rows);
  report.json.add("expectations", std::move(verdicts));
  return report;
}

}  // namespace weft::report
