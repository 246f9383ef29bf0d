// weft check
#include "cli/shared_options.hpp"
#include "report/check_report.hpp"
#include "report/routes_svg.hpp"

namespace weft::cli {
namespace {

Answer check(const Arguments& arguments, Console& console) {
  console.show_notes();
  const study::CheckResult checked = study::check({.experiment = read_program(arguments),
                                                   .map = arguments.has("--map"),
                                                   .listing = arguments.has("--listing")});
  Answer answer{.report = report::check_report(checked)};
  if (const auto file = arguments.text("--routes")) {
    answer.files.push_back({*file, report::routes_svg(checked.program)});
  }
  return answer;
}

}  // namespace

Command check_command() {
  const Options own{
      {"--map", "", "List each kernel's symbols, with their addresses and struct offsets"},
      {"--listing", "", "List each source line's instructions and their costs"},
      {.name = "--routes", .value = "FILE.svg", .help = "Draw each color's routes", .output = true},
  };
  return {.name = "check",
          .summary = "Compile a program, and show its budget, symbols, instructions and routes",
          .example = "weft check tutorial --map --routes routes.svg",
          .options = join({own, program_options()}),
          .run = check};
}

}  // namespace weft::cli
