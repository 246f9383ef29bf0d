#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>
#include <ostream>

#include "base/safe_file.hpp"
#include "cli/files.hpp"
#include "cli/parser.hpp"
#include "engine/ranks/ranks.hpp"

namespace weft::cli {
namespace {

using Words = std::vector<std::string>;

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

Verbosity verbosity_of(const Arguments& arguments) {
  if (arguments.has("--verbose")) return Verbosity::verbose;
  return arguments.has("--quiet") ? Verbosity::quiet : Verbosity::normal;
}

Answer refusal(std::vector<Diagnostic> diagnostics) {
  return {ExitCode::bad_input, report::invalid_report(std::move(diagnostics))};
}

/// Ctrl-C breaks a read that is waiting on a pipe or a terminal.
Answer interruption(const Error& problem) {
  return {ExitCode::interrupted,
          {.json = report::json_heading("interrupted"), .diagnostics = problem.diagnostics()}};
}

/// Where its files cannot be written, a command still says what it found.
Answer refusal_after(report::Report found, const Error& problem) {
  std::ranges::copy(problem.diagnostics(), std::back_inserter(found.diagnostics));
  Answer answer = refusal(std::move(found.diagnostics));
  answer.report.text = std::move(found.text);
  return answer;
}

Answer run(const Invocation& invocation, Console& console) {
  const std::vector<NamedFile> files = named_files(invocation.options, invocation.arguments);
  check_apart(files);
  for (const NamedFile& file : files) {
    if (file.output) check_output(file.named_for, file.path);
  }
  Answer answer = invocation.command->run(invocation.arguments, console);
  console.log(fmt::format("{} is done", invocation.command->name));
  try {
    write_files(answer, console);
  } catch (const Error& problem) {
    return refusal_after(std::move(answer.report), problem);
  }
  return answer;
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
    return run(invocation, console);
  } catch (const Error& problem) {
    if (problem.diagnostics().front().code == file_clash.name && json != standard_output) {
      json.reset();
    }
    if (const std::atomic<bool>* stop = console.stop_request(); stop != nullptr && *stop) {
      return interruption(problem);
    }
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
  const auto attempt = [&](const auto& write) {
    try {
      write();
    } catch (const Error& problem) {
      std::ranges::copy(problem.diagnostics(), std::back_inserter(diagnostics));
      if (code == ExitCode::finished) code = ExitCode::bad_input;
    }
  };
  const report::Report& report = answer.report;
  if (json && json != standard_output) attempt([&] { write_file(*json, report.json_text()); });
  attempt([&] { print(out, json == standard_output ? report.json_text() : report.text); });
  // Last, so that they are what is left on the screen.
  for (const Diagnostic& diagnostic : diagnostics) console.show(diagnostic);
  return static_cast<int>(code);
}

}  // namespace weft::cli
