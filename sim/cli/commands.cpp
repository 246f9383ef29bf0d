#include "cli/command.hpp"

namespace weft::cli {

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      solve_command(),    run_command(),     check_command(), collective_command(),
      sweep_command(),    compare_command(), host_command(),  roofline_command(),
      validate_command(), init_command(),    serve_command(),
  };
  return all;
}

}  // namespace weft::cli
