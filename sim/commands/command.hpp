// A command is plain data: its options, and a function from their values to an Answer.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "commands/arguments.hpp"
#include "commands/context.hpp"
#include "commands/exit_code.hpp"
#include "commands/option.hpp"
#include "commands/report.hpp"

namespace weft::commands {

struct Answer {
  ExitCode exit_code = ExitCode::finished;
  Report report;
  std::vector<OutputFile> files;  ///< Data: a command that fails replaces none.
  bool files_are_sound = false;   ///< So they replace old ones whatever the exit code.
  std::vector<OutputFile> views;  ///< Of the run: they are written however it ended.
  std::optional<Array> field;     ///< A solver's answer, which --out saves.
  bool refused = false;  ///< The command stopped short, perhaps before it had read all its inputs.
  std::size_t told = 0;  ///< So many of the report's diagnostics, from the first, have been shown.
};

/// What `weft sweep` needs of a command.
struct Sweepable {
  std::vector<Figure> figures;  ///< Without values. The first is the one to plot.
  /// Reads every file that a run would, and stops there.
  void (*rehearse)(const Arguments& arguments, const Context& context);
  bool always_timed = false;  ///< Its figures are wall times.
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  Options options;  ///< Besides --json, -q, -v and --no-mpi, which every command has.
  Answer (*run)(const Arguments& arguments, const Context& context);  ///< Throws Error.
  bool simulates = false;  ///< So the tasks of a launcher share it, as ranks.
  std::optional<Sweepable> sweepable;
  bool shows_notes = false;  ///< Even without -v.
  /// For a command whose options depend on its operands, which are among these words.
  Options (*more_options)(const std::vector<std::string>& words) = nullptr;

  /// All that it takes on a command line with these words.
  Options all_options(const std::vector<std::string>& words = {}) const;
};

/// In the order of the help. `weft serve` and `weft sdk` are not among them, so that Python needs
/// no server.
const std::vector<Command>& all_commands();

/// Throws Error if there is none of that name.
const Command& find_command(std::span<const Command> commands, const std::string& name);

}  // namespace weft::commands
