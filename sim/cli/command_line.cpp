#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <new>
#include <ostream>

#include "arrays/safe_file.hpp"
#include "cli/parser.hpp"
#include "engine/ranks.hpp"

namespace weft::cli {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view standard_output = "-";

/// Found without the parser, so that a command line that it refuses still gets its report.
std::optional<std::string> json_destination(const Words& words) {
  constexpr std::string_view joined = "--json=";
  std::optional<std::string> destination;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (words[index].starts_with(joined)) destination = words[index].substr(joined.size());
    if (words[index] == "--json" && index + 1 < words.size()) destination = words[++index];
  }
  return destination;
}

/// A value that looks like an option means that the file's name was forgotten.
void check_output(std::string_view option, const std::string& file) {
  if (file.starts_with('-')) fail_value(option, file, "a file's name");
  check_writable(file);
}

Verbosity verbosity_of(const Arguments& arguments) {
  if (arguments.has("--verbose")) return Verbosity::verbose;
  return arguments.has("--quiet") ? Verbosity::quiet : Verbosity::normal;
}

/// A wrong result is worth looking at, but never worth the loss of an earlier one.
void write_files(Answer& answer, Console& console) {
  StagedFiles staged;
  for (const auto& [path, bytes] : answer.files) {
    std::error_code problem;
    if (answer.exit_code != ExitCode::finished && std::filesystem::is_regular_file(path, problem)) {
      answer.report.diagnostics.push_back(
          warning(Code{"output-kept"}, {},
                  fmt::format("`{}` is left as it was, since the run failed", path.string())));
      continue;
    }
    console.log(fmt::format("writing {} bytes to {}", bytes.size(), path.string()));
    staged.stage(path, bytes);
  }
  for (const auto& [path, bytes] : answer.views) staged.stage(path, bytes);
  staged.commit();
}

/// The report is written after the data, and would take its place.
void check_apart_from_report(const Answer& answer, const std::string& report) {
  const auto real = [](const std::filesystem::path& path) {
    std::error_code problem;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, problem), problem);
  };
  for (const auto* files : {&answer.files, &answer.views}) {
    for (const study::OutputFile& file : *files) {
      if (real(file.path) != real(report) || real(report) == "/dev/null") continue;
      fail(Code{"bad-option"}, {}, fmt::format("`{}` is named for both data and --json", report));
    }
  }
}

Answer run(const Command& command, const Arguments& arguments, Console& console) {
  for (const Option& option : command.options) {
    const std::optional<std::string> file = arguments.text(option.name);
    if (option.output && file) check_output(option.name, *file);
  }
  Answer answer = command.run(arguments, console);
  console.log(fmt::format("{} is done", command.name));
  if (const auto report = arguments.text("--json")) check_apart_from_report(answer, *report);
  write_files(answer, console);
  return answer;
}

Answer refusal(std::vector<Diagnostic> diagnostics) {
  return {ExitCode::bad_input, report::invalid_report(std::move(diagnostics))};
}

/// Clears `json` unless it is a place that a report should go to.
Answer answer_to(const Words& words, std::optional<std::string>& json, Console& console) {
  try {
    if (json && json != standard_output) {
      std::optional<std::string> file = std::exchange(json, std::nullopt);
      check_output("--json", *file);
      json = std::move(file);
    }
    const Invocation invocation = parse_command_line(words);
    if (invocation.command == nullptr) {
      json.reset();
      return {.report = {.text = invocation.reply}};
    }
    console.set_verbosity(verbosity_of(invocation.arguments));
    console.log(fmt::format("weft {}: {}", version(), fmt::join(words, " ")));
    return run(*invocation.command, invocation.arguments, console);
  } catch (const Error& problem) {
    return refusal(problem.diagnostics());
  } catch (const std::bad_alloc&) {
    return refusal({error(Code{"host-memory"}, {}, "this computer has run out of memory")});
  }
}

void print(std::ostream& out, const std::string& text) {
  errno = 0;
  if (out << text << std::flush) return;
  fail(Code{"cannot-write"}, {},
       fmt::format("cannot write to standard output: {}",
                   errno != 0 ? std::strerror(errno) : "it is closed"));
}

/// Under mpirun every rank runs the command, and the first alone prints, writes and fails.
void assist(const Words& words, const Terminal& terminal) {
  std::ostream nowhere(nullptr);
  Console console(nowhere, {.stop_request = terminal.stop_request});
  const Invocation invocation = parse_command_line(words);
  if (invocation.command != nullptr) invocation.command->run(invocation.arguments, console);
}

}  // namespace

int run_command_line(const Words& words, std::ostream& out, std::ostream& err,
                     const Terminal& terminal) {
  if (engine::default_ranks().rank() > 0) {
    try {
      assist(words, terminal);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The first rank has met the same error, or will notice that this one has left.
    }
    return 0;
  }
  Console console(err, terminal);
  std::optional<std::string> json = json_destination(words);
  const Answer answer = answer_to(words, json, console);
  console.clear_progress();

  std::vector<Diagnostic> diagnostics = answer.report.diagnostics;
  ExitCode code = answer.exit_code;
  try {
    if (json && json != standard_output) write_file(*json, answer.report.json_text());
    print(out, json == standard_output ? answer.report.json_text() : answer.report.text);
  } catch (const Error& problem) {
    std::ranges::copy(problem.diagnostics(), std::back_inserter(diagnostics));
    if (code == ExitCode::finished) code = ExitCode::bad_input;
  }
  // Last, so that they are what is left on the screen.
  for (const Diagnostic& diagnostic : diagnostics) console.show(diagnostic);
  return static_cast<int>(code);
}

}  // namespace weft::cli
