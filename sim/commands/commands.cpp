// The list of commands.
#include "commands/command.hpp"

namespace weft::commands {

Command solve_command();
Command run_command();
Command check_command();
Command collective_command();
Command sweep_command();
Command compare_command();
Command host_command();
Command roofline_command();
Command validate_command();
Command machine_command();
Command init_command();
Command grade_command();

const std::vector<Command>& all_commands() {
  static const std::vector<Command> all{
      solve_command(),    run_command(),     check_command(), collective_command(),
      sweep_command(),    compare_command(), host_command(),  roofline_command(),
      validate_command(), machine_command(), init_command(),  grade_command(),
  };
  return all;
}

}  // namespace weft::commands
