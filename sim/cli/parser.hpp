// From the words of a command line to a command and its Arguments.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace weft::cli {

struct Invocation {
  const Command* command = nullptr;  ///< Null for --help and --version.
  Options options;                   ///< Those that the command has on this line.
  Arguments arguments;
  std::string reply;  ///< What those two print.
};

/// `words` are without the program's name. Throws Error.
Invocation parse_command_line(const std::vector<std::string>& words);

}  // namespace weft::cli
