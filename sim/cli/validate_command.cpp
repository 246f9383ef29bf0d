// weft validate
#include "cli/shared_options.hpp"
#include "report/validate_report.hpp"

namespace weft::cli {
namespace {

Answer validate(const Arguments& arguments, Console& console) {
  study::Settings settings{.compile = {.tunings = arguments.all("--tune")}};
  read_run_options(arguments, console, settings);
  const study::Validation validation = study::validate(settings);
  return {exit_code_of({.status = validation.status, .differs = !validation.passed}),
          report::validate_report(validation)};
}

}  // namespace

Command validate_command() {
  return {.name = "validate",
          .summary = "Compare the cost model with published cycle counts",
          .example = "weft validate --tune scalar.branch=3",
          .options = {{"--tune", "KEY=VALUE", "Change one number of both machines' profiles", true},
                      threads_option,
                      {"--max-cycles", "N", "Stop if a program takes more cycles than this"}},
          .run = validate};
}

}  // namespace weft::cli
