// The words of a command line, read by CLI11, which also writes the help.
#pragma once

#include <string>
#include <vector>

#include "commands/command.hpp"

namespace weft::cli {

/// Those of all_commands(), `sdk` and `serve`.
const std::vector<commands::Command>& every_command();

struct Invocation {
  const commands::Command* command = nullptr;  ///< Null for --help and --version.
  commands::Options options;                   ///< Those that the command has on this line.
  commands::Arguments arguments;
  std::string reply;  ///< What those two print.
};

/// The words that are for Weft, without those of a command that it is to run.
std::vector<std::string> own_words(const std::vector<std::string>& words);

/// `words` are without the program's name. Throws Error.
Invocation parse_command_line(const std::vector<std::string>& words);

}  // namespace weft::cli
