#include "commands/run/program_options.hpp"

#include "commands/shared/options.hpp"

namespace weft::commands {

Options program_options() {
  return join({{{"PROGRAM", "", "A .paint layout, a .toml experiment, or a bundled example's name",
                 FileUse::input},
                pairs({"parameters", "NAME=VALUE", "The layout's parameters"})},
               compile_options()});
}

Experiment read_program(const Arguments& arguments, const Context& context) {
  const std::string program = arguments.text("PROGRAM").value_or("");
  std::error_code problem;
  if (program.find('=') != std::string::npos && program.find('/') == std::string::npos &&
      !std::filesystem::exists(program, problem)) {
    fail_value("PROGRAM", program, "the program before its parameters");
  }
  Experiment experiment = open_experiment(program, context);
  for (const auto& [name, value] : arguments.pairs("parameters", "NAME=VALUE")) {
    experiment.settings.compile.parameters[name] = value;
  }
  read_settings(arguments, context, experiment.settings);
  return experiment;
}

}  // namespace weft::commands
