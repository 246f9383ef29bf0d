// weft compare
#include "cli/command.hpp"
#include "report/compare_report.hpp"

namespace weft::cli {
namespace {

Answer compare(const Arguments& arguments, Console& /*console*/) {
  const report::SavedRun a = report::read_saved_run(arguments.text("A.json").value_or(""));
  const report::SavedRun b = report::read_saved_run(arguments.text("B.json").value_or(""));
  return {.report = report::compare_report(a, b)};
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Set two runs side by side, by phase and by line",
          .example = "weft compare before.json after.json",
          .options = {{.name = "A.json",
                       .help = "The report of a run, as --json wrote it",
                       .input = true},
                      {.name = "B.json",
                       .help = "That of another. With --profile on both, lines are compared",
                       .input = true}},
          .run = compare};
}

}  // namespace weft::cli
