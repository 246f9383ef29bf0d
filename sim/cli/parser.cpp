#include "cli/parser.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>

#include "base/text/excerpt.hpp"
#include "commands/execute.hpp"
#include "sdk/sdk_command.hpp"
#include "viewer/serve/server.hpp"

namespace weft::cli {
namespace {

using namespace commands;
using Words = std::vector<std::string>;

std::string overview() {
  CLI::App app("Weft simulates a wafer-scale spatial processor, cycle by cycle.\n", "weft");
  app.add_flag("--version")->description("Give the version");
  for (const Command& command : every_command()) {
    app.add_subcommand(std::string(command.name), std::string(command.summary))->group("Commands");
  }
  app.require_subcommand(1)->footer(
      "`weft COMMAND --help` lists a command's options.\n\nExample:\n  weft solve");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->column_width(16);
  return app.help();
}

void declare(CLI::App& app, const Option& option) {
  const std::string name(option.name);
  const std::string help(option.help);
  if (option.takes == Takes::truth) {
    const std::string short_form = name == "--quiet" ? "-q," : name == "--verbose" ? "-v," : "";
    app.add_flag(short_form + name, help);
    return;
  }
  CLI::Option* declared = app.add_option(name, CLI::callback_t{}, help)->take_all();
  declared->option_text(option.placeholder.empty() ? " " : std::string(option.placeholder));
  if (option.is_operand() && (option.repeats || option.takes == Takes::rest))
    declared->expected(0, -1)->allow_extra_args();
}

/// CLI11's view of a command.
struct CommandApp : CLI::App {
  CommandApp(const Command& command, const Options& options)
      : CLI::App(fmt::format("{}.\n", command.summary), fmt::format("weft {}", command.name)) {
    get_formatter()->label("Positionals", "Operands");
    allow_extras()->footer(fmt::format("Example:\n  {}", command.example));
    for (const Option& option : options) declare(*this, option);
  }
};

Arguments parse_arguments(const Command& command, const Options& options, const Words& words) {
  CommandApp app(command, options);
  try {
    app.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::ArgumentMismatch&) {
    // An option takes the next word, whatever it is, so only the last can go without.
    fail_usage(command, words.back() + " needs a value");
  } catch (const CLI::ParseError& problem) {
    fail_usage(command, problem.what());
  }
  Arguments arguments;
  for (const Option& option : options) {
    const std::string name(option.name);
    const Words& values = app.get_option(name)->results();
    for (const std::string& value : values) {
      if (option.is_operand() || !value.starts_with("--")) continue;
      fail_usage(command,
                 fmt::format("{} needs a value, but {} follows it", name, backquoted(value)));
    }
    if (!values.empty()) arguments.values[name] = values;
  }
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    if (!word.starts_with('-')) fail_usage(command, "unexpected argument " + backquoted(word));
    fail_unknown_option(command, options, word.substr(0, word.find('=')));
  }
  return arguments;
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

}  // namespace

const std::vector<Command>& every_command() {
  static const std::vector<Command> every = [] {
    std::vector<Command> commands = all_commands();
    commands.push_back(sdk::sdk_command());
    commands.push_back(serve::serve_command());
    return commands;
  }();
  return every;
}

Words own_words(const Words& words) {
  if (words.empty()) return words;
  const auto command = std::ranges::find(every_command(), words.front(), &Command::name);
  if (command == every_command().end() ||
      std::ranges::count(command->options, Takes::rest, &Option::takes) == 0)
    return words;
  const Options options = command->all_options();
  auto end = words.begin() + 1;
  while (end != words.end() && end->starts_with('-')) {
    const std::string& word = *end++;
    if (word == "--") break;
    const auto option = std::ranges::find(options, word, &Option::name);
    if (option != options.end() && option->takes != Takes::truth && end != words.end()) ++end;
  }
  return {words.begin(), end};
}

Invocation parse_command_line(const Words& all_words) {
  const Words words = own_words(all_words);
  if (!words.empty() && words[0] == "--version")
    return {.reply = fmt::format("weft {}\n", version())};
  const auto name = words.begin() + (!words.empty() && words[0] == "help" ? 1 : 0);
  if (name == words.end() || asks_for_help(*name)) return {.reply = overview()};
  const Command& command = find_command(every_command(), *name);
  const Words rest(name + 1, words.end());
  const Options options = command.all_options(rest);
  if (name != words.begin() || std::ranges::any_of(rest, asks_for_help))
    return {.reply = CommandApp(command, options).help()};
  Invocation invocation{&command, options, parse_arguments(command, options, rest)};
  if (words.size() < all_words.size()) {
    const std::string operand(std::ranges::find(options, Takes::rest, &Option::takes)->name);
    invocation.arguments.values[operand] = {all_words.begin() + std::ssize(words), all_words.end()};
  }
  return invocation;
}

}  // namespace weft::cli
