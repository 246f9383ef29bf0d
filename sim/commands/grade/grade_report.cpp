// The grades as a table, as JSON and as CSV.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/unicode.hpp"
#include "commands/grade/grade.hpp"
#include "commands/sweep/saved/sweep_file.hpp"

namespace weft::commands {
namespace {

Json grade_json(const Grade& grade) {
  return Json{{"submission", grade.submission},
              {"passed", grade.passed},
              {"status", grade.status},
              {"cycles", grade.cycles ? Json(*grade.cycles) : Json()},
              {"first_error", grade.passed ? Json() : Json(grade.first_error)}};
}

}  // namespace

Report grade_report(const Exercise& exercise, const std::vector<Grade>& grades) {
  std::vector<Row> rows{{"submission", "passed", "cycles", "first error"}};
  for (const Grade& grade : grades) {
    rows.push_back({grade.submission, grade.passed ? "yes" : "no",
                    grade.cycles ? grouped(*grade.cycles) : "-", grade.first_error});
  }
  const auto passed = std::ranges::count(grades, true, &Grade::passed);
  const std::string files = fmt::format("{}", fmt::join(exercise.to_change, ", "));
  Report report{.text = fmt::format("Taken from each folder: {}\n\n{}\n{} of {} passed.\n",
                                    printable_line(files), table("<<><", rows), passed,
                                    counted(std::ssize(grades), "submission")),
                .json = json_heading("finished"),
                .diagnostics = exercise.warnings};
  report.json["grade"] = Json{
      {"files", exercise.to_change}, {"passed", passed}, {"rows", list_of(grades, grade_json)}};
  return report;
}

std::string grades_csv(const std::vector<Grade>& grades) {
  std::string text = csv_line({"submission", "passed", "status", "cycles", "first_error"});
  for (const Grade& grade : grades) {
    text +=
        csv_line({printable_line(grade.submission), grade.passed ? "true" : "false", grade.status,
                  grade.cycles ? std::to_string(*grade.cycles) : "", grade.first_error});
  }
  return text;
}

}  // namespace weft::commands
