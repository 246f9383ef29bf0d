// A command is plain data: its options, and a function from their values to an Answer. It neither
// prints its report nor writes its files; command_line.cpp does both for all of them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "report/report.hpp"

namespace weft::cli {

enum class ExitCode : std::uint8_t {
  finished = 0,
  differs = 1,
  bad_input = 2,
  deadlock = 3,
  fault = 4,
  cycle_limit = 5,
  interrupted = 130,
};

struct Option {
  /// "--grid" or "-I". A name without a dash is a positional argument, which is required unless it
  /// repeats.
  std::string_view name;
  std::string_view value;  ///< What stands for the value in the help; empty for a flag.
  std::string_view help;
  bool repeats = false;  ///< Every value counts, not only the last.
  bool output = false;   ///< It names a file, which is checked for writing before the command runs.
  bool input = false;    ///< It may name a file that the command reads.
  bool data = false;     ///< That file holds an array.
};
using Options = std::vector<Option>;

struct Answer {
  ExitCode exit_code = ExitCode::finished;
  report::Report report;
  std::vector<study::OutputFile> files;  ///< Data: a command that fails replaces none.
  std::vector<study::OutputFile> views;  ///< Of the run: they are written however it ended.
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  Options options;  ///< Besides --json, -q and -v, which every command has.
  Answer (*run)(const Arguments& arguments, Console& console);  ///< Throws Error.
  /// For a command whose options depend on the words of its command line.
  Options (*more_options)(const std::vector<std::string>& words) = nullptr;
};

/// In the order of the help.
const std::vector<Command>& commands();

Command solve_command();
Command host_command();
Command roofline_command();
Command sweep_command();
Command run_command();
Command check_command();
Command collective_command();
Command validate_command();
Command compare_command();
Command init_command();
Command serve_command();

}  // namespace weft::cli
