// weft check
#include "commands/check/check_report.hpp"
#include "commands/check/routes_svg.hpp"
#include "commands/run/program_options.hpp"

namespace weft::commands {
namespace {

Answer check_program(const Arguments& arguments, const Context& context) {
  const CheckResult checked = check({.experiment = read_program(arguments, context),
                                     .map = arguments.is_on("--map"),
                                     .listing = arguments.is_on("--listing")});
  Answer answer{.report = check_report(checked)};
  if (const auto file = arguments.text("--routes")) {
    answer.files.push_back({*file, routes_svg(checked.program)});
  }
  return answer;
}

}  // namespace

Command check_command() {
  const Options own{
      flag("--map", "List each kernel's symbols, with their addresses and struct offsets"),
      flag("--listing", "List each source line's instructions and their costs"),
      {"--routes", "FILE.svg", "Draw each color's routes", FileUse::picture},
  };
  return {.name = "check",
          .summary = "Compile a program, and show its budget, symbols, instructions and routes",
          .example = "weft check tutorial --map --routes routes.svg",
          .options = join({own, program_options()}),
          .run = check_program,
          .shows_notes = true};
}

}  // namespace weft::commands
