#include "cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/excerpt.hpp"
#include "cli/files.hpp"
#include "cli/shared_options.hpp"
#include "report/text.hpp"

namespace weft::cli {
namespace {

Options options_of(const Command& command) {
  return join(
      {command.options,
       {{"--json", "FILE|-", "Write the report as JSON; `-` puts it alone on standard output"},
        {"--quiet", "", "Show no warnings and no progress"},
        {"--verbose", "", "Show notes and a log too"}}});
}

/// As CLI11 takes it: with the short form, where there is one.
std::string spellings(const Option& option) {
  if (option.name == "--quiet") return "-q,--quiet";
  if (option.name == "--verbose") return "-v,--verbose";
  return std::string(option.name);
}

bool is_positional(const Option& option) { return !option.name.starts_with('-'); }

std::string overview() {
  std::vector<report::Row> rows;
  for (const Command& command : commands()) {
    rows.push_back({std::string(command.name), std::string(command.summary)});
  }
  return fmt::format(
      "Weft simulates a wafer-scale spatial processor, cycle by cycle.\n\n"
      "Usage: weft COMMAND [OPTIONS]\n\n{}\n"
      "`weft COMMAND --help` lists a command's options, and `weft --version` gives the version.\n\n"
      "Example:\n  weft solve\n",
      report::table("<<", rows));
}

std::string help(const Command& command) {
  std::string usage = fmt::format("weft {}", command.name);
  std::vector<report::Row> positionals;
  std::vector<report::Row> named;
  for (const Option& option : options_of(command)) {
    const std::string about(option.help);
    if (!is_positional(option)) {
      named.push_back({fmt::format("{} {}", spellings(option), option.value), about});
      continue;
    }
    const std::string shown(option.value.empty() ? option.name : option.value);
    usage += option.repeats ? fmt::format(" [{} ...]", shown) : " " + shown;
    positionals.push_back({shown, about});
  }
  positionals.insert(positionals.end(), named.begin(), named.end());
  return fmt::format("{}.\n\nUsage: {} [OPTIONS]\n\n{}\nExample:\n  {}\n", command.summary, usage,
                     report::table("<<", positionals), command.example);
}

[[noreturn]] void fail_usage(const Command& command, std::string message) {
  throw Error(error(Code{"bad-option"}, {}, std::move(message))
                  .with_note(fmt::format("`weft {} --help` lists the options", command.name)));
}

const Command& find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  const std::string hint = name.starts_with('-') ? "; options follow the command"
                           : std::filesystem::path(name).has_extension()
                               ? fmt::format("; did you mean `weft run {}`?", name)
                               : did_you_mean(name, names);
  throw Error(error(Code{"unknown-command"}, {},
                    fmt::format("there is no command {}{}", backquoted(name), hint))
                  .with_note(fmt::format("the commands are {}", fmt::join(names, ", "))));
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  if (!is_positional(option) && option.value.empty()) {
    return app.add_flag(spellings(option))->disable_flag_override();
  }
  CLI::Option* declared = app.add_option(spellings(option))->take_all();
  if (!is_positional(option)) return declared;
  return option.repeats ? declared->expected(0, -1)->allow_extra_args() : declared;
}

[[noreturn]] void fail_extra(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) fail_usage(command, "unexpected argument " + backquoted(word));
  const std::string name = word.substr(0, word.find('='));
  std::vector<std::string> names;
  for (const Option& option : options_of(command)) names.emplace_back(option.name);
  fail_usage(command, fmt::format("`weft {}` has no option {}{}", command.name, backquoted(name),
                                  did_you_mean(name, names)));
}

/// Someone who takes --json for a flag gives it the operand, which no report may then replace.
[[noreturn]] void fail_missing(const Command& command, const Option& operand,
                               const Arguments& arguments) {
  const std::string message = fmt::format("`weft {}` needs its {}", command.name, operand.name);
  const std::string report = arguments.text("--json").value_or("");
  std::error_code problem;
  if (!std::filesystem::is_regular_file(report, problem)) fail_usage(command, message);
  fail(file_clash, {}, fmt::format("{}; `{}` was taken as the file of --json", message, report));
}

Arguments parse_arguments(const Command& command, std::vector<std::string> reversed_words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<std::pair<Option, const CLI::Option*>> declared;
  for (const Option& option : options_of(command)) {
    declared.emplace_back(option, declare(app, option));
  }
  try {
    app.parse(reversed_words);
  } catch (const CLI::ArgumentMismatch& problem) {
    // "--grid: 1 required  missing", or "strict was given a disallowed flag override".
    const std::string_view text = problem.what();
    const std::string_view name = text.substr(0, text.find_first_of(": "));
    if (text.ends_with("missing")) fail_usage(command, fmt::format("{} needs a value", name));
    if (text.ends_with("override")) fail_usage(command, fmt::format("--{} takes no value", name));
    fail_usage(command, problem.what());
  } catch (const CLI::ParseError& problem) {
    fail_usage(command, problem.what());
  }

  Arguments arguments;
  for (const auto& [option, parsed] : declared) {
    if (parsed->count() == 0) continue;
    const auto is_option = [](const std::string& value) { return value.starts_with("--"); };
    if (!is_positional(option) && std::ranges::any_of(parsed->results(), is_option)) {
      fail_usage(command, fmt::format("{} needs a value", option.name));
    }
    arguments.values[std::string(option.name)] = parsed->results();
  }
  for (const std::string& word : app.remaining()) {
    if (word != "--") fail_extra(command, word);
  }
  for (const Option& option : command.options) {
    if (is_positional(option) && !option.repeats && !arguments.has(option.name)) {
      fail_missing(command, option, arguments);
    }
  }
  return arguments;
}

Command completed(Command command, const std::vector<std::string>& words) {
  if (command.more_options != nullptr) {
    command.options = join({command.options, command.more_options(words)});
  }
  return command;
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

}  // namespace

Invocation parse_command_line(const std::vector<std::string>& words) {
  if (words.empty() || asks_for_help(words[0])) return {.reply = overview()};
  if (words[0] == "--version") return {.reply = fmt::format("weft {}\n", version())};
  if (words[0] == "help") {
    const bool of_command = words.size() > 1 && !asks_for_help(words[1]);
    return {.reply = of_command ? help(find_command(words[1])) : overview()};
  }
  const Command& command = find_command(words[0]);
  const Command whole = completed(command, words);
  if (std::ranges::any_of(words, asks_for_help)) return {.reply = help(whole)};
  return {&command, whole.options, parse_arguments(whole, {words.rbegin(), words.rend() - 1})};
}

}  // namespace weft::cli
