// weft compare
#include "commands/command.hpp"
#include "commands/compare/compare_report.hpp"

namespace weft::commands {
namespace {

Answer compare(const Arguments& arguments, const Context& /*context*/) {
  const SavedRun a = read_saved_run(arguments.text("A.json").value_or(""));
  const SavedRun b = read_saved_run(arguments.text("B.json").value_or(""));
  return {.report = compare_report(a, b)};
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Set two runs side by side, by phase and by line",
          .example = "weft compare before.json after.json",
          .options = {{"A.json", "", "The report of a run, as --json wrote it", FileUse::input},
                      {"B.json", "", "That of another. With --profile on both, lines are compared",
                       FileUse::input}},
          .run = compare};
}

}  // namespace weft::commands
