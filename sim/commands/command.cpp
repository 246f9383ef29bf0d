#include "commands/command.hpp"

#include <fmt/format.h>

#include "base/text/excerpt.hpp"

namespace weft::commands {

Options join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Options Command::all_options(const std::vector<std::string>& words) const {
  return join({options,
               more_options != nullptr ? more_options(words) : Options{},
               {{"--json", "FILE|-",
                 "Write the report as JSON; `-` puts it alone on standard output", FileUse::report},
                flag("--quiet", "Show no warnings and no progress"),
                flag("--verbose", "Show notes and a log too"),
                flag("--no-mpi", "Run alone, even under a launcher such as mpirun or srun")}});
}

const Command& find_command(std::span<const Command> commands, const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  const std::string hint = name.starts_with('-') ? "; options follow the command"
                           : std::filesystem::path(name).has_extension()
                               ? fmt::format("; did you mean `weft run {}`?", name)
                               : did_you_mean(name, names);
  throw Error(error(Code{"unknown-command"}, {}, "there is no command {}{}", backquoted(name), hint)
                  .with_note(fmt::format("the commands are {}", fmt::join(names, ", "))));
}

}  // namespace weft::commands
