// PROGRAM and NAME=VALUE, with the compile options.
#pragma once

#include "commands/command.hpp"
#include "commands/run/experiment.hpp"

namespace weft::commands {

Options program_options();
/// What is typed overrides an experiment file.
Experiment read_program(const Arguments& arguments, const Context& context);

}  // namespace weft::commands
