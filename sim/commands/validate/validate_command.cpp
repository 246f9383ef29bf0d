// weft validate
#include "commands/shared/options.hpp"
#include "commands/validate/validate_report.hpp"

namespace weft::commands {
namespace {

Answer answer(const Arguments& arguments, const Context& context) {
  Settings settings;
  read_settings(arguments, context, settings);
  const Validation validation = validate(settings);
  return {exit_code_of(validation.status, !validation.passed), validate_report(validation)};
}

}  // namespace

Command validate_command() {
  return {
      .name = "validate",
      .summary = "Compare the cost model with published cycle counts",
      .example = "weft validate --tune scalar.branch=3",
      .options = {pairs({"--tune", "KEY=VALUE", "Change one number of both machines' profiles"}),
                  threads_option,
                  {"--max-cycles", "N", "Stop if a program takes more cycles than this"}},
      .run = answer};
}

}  // namespace weft::commands
