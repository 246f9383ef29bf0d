#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <future>
#include <ostream>
#include <thread>

#include "base/safe_file.hpp"
#include "base/text/unicode.hpp"
#include "cli/parser.hpp"
#include "commands/execute.hpp"
#include "commands/lockstep.hpp"

namespace weft::cli {
namespace {

using namespace commands;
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
  if (arguments.is_on("--verbose")) return Verbosity::verbose;
  return arguments.is_on("--quiet") ? Verbosity::quiet : Verbosity::normal;
}

/// A command that is refused may not have learnt of all its inputs. So its report takes the place
/// of no file that a word names besides, and of none but an empty one or a JSON object, which no
/// experiment or source can have named as an input.
bool refusal_may_replace(const std::string& file, const Words& words, const FileLedger& files) {
  std::error_code problem;
  if (!is_ordinary_file(file)) return true;
  int mentions = 0;
  for (const std::string& word : words) {
    for (const std::string& item : split(word.substr(word.rfind('=') + 1), ",")) {
      mentions += static_cast<int>(std::filesystem::equivalent(file, item, problem));
    }
  }
  if (mentions > 1 || files.is_input(file)) return false;
  std::ifstream old(file, std::ios::binary);
  return std::filesystem::is_empty(file, problem) || (old.peek() == '{' && Json::accept(old));
}

/// What one of a launcher's tasks does about a command line.
enum class Role : std::uint8_t {
  alone,
  rank,       ///< It runs the command with the others. The first prints, writes and fails for all.
  bystander,  ///< It leaves to the first task a command that simulates nothing.
};

Role role_in(const engine::Launch& launch, const Words& words) {
  if (std::ranges::count(own_words(words), "--no-mpi") > 0) return Role::alone;
  const Command* command = nullptr;
  try {
    const Invocation invocation = parse_command_line(words);
    if (invocation.arguments.is_on("--no-mpi")) return Role::alone;
    command = invocation.command;
  } catch (const Error&) {
    // The other ranks may have no such mistake, and must hear of it.
    const auto named = std::ranges::find(every_command(), words.front(), &Command::name);
    if (named != every_command().end()) command = &*named;
  }
  if (command != nullptr && command->simulates) return Role::rank;
  return launch.rank == 0 ? Role::alone : Role::bystander;
}

/// MPI waits for every task to start it, and nothing can break that wait. Tasks that run one script
/// all get there in the end. But if mpirun was given several programs, one of them may never.
std::unique_ptr<engine::Ranks> join_in_time(const engine::Launch& launch, std::ostream& err) {
  const char* programs = std::getenv("OMPI_NUM_APP_CTX");
  if (programs == nullptr || std::string_view(programs) == "1") return engine::join(launch);
  const std::chrono::seconds patience(20 + launch.tasks.value_or(0) / 10);
  std::jthread watchdog;
  std::promise<void> waiting;  // Its end releases the watchdog.
  watchdog = std::jthread([&err, patience, over = waiting.get_future()] {
    if (over.wait_for(patience) == std::future_status::ready) return;
    err << render(error(Code{"ranks-differ"}, {},
                        "some task has not joined this run in {} s; was it given a command that "
                        "simulates nothing, or --no-mpi?",
                        patience.count()))
        << std::flush;
    std::_Exit(static_cast<int>(ExitCode::bad_input));
  });
  return engine::join(launch);
}

/// Without MPI it cannot tell whether the first task was given the same files, so it says that it
/// writes none.
Answer stand_by(const Invocation& invocation, const std::optional<std::string>& json) {
  Answer answer;
  const auto names_output = [&](const Option& option) {
    const bool is_printed = option.file == FileUse::report && json == standard_output;
    return is_written(option.file) && invocation.arguments.has(option.name) && !is_printed;
  };
  if (std::ranges::any_of(invocation.options, names_output)) {
    answer.report.diagnostics.push_back(
        warning(Code{"first-task-only"}, {},
                "only the launcher's first task runs `weft {}` and writes its files; with "
                "--no-mpi, this one would too",
                invocation.command->name));
  }
  return answer;
}

/// Clears `json` unless it is a place that a report should go to.
Answer answer_to(const Words& words, std::optional<std::string>& json, Console& console,
                 const Context& context, Role role) {
  try {
    const Invocation invocation = parse_command_line(words);
    if (invocation.command == nullptr) {
      json.reset();
      return {.report = {.text = role == Role::bystander ? "" : invocation.reply}};
    }
    console.set_verbosity(verbosity_of(invocation.arguments));
    if (invocation.command->shows_notes) console.show_notes();
    console.log(fmt::format("weft {}: {}", version(), fmt::join(words, " ")));
    if (role == Role::bystander) return stand_by(invocation, json);
    return execute(*invocation.command, invocation.options, invocation.arguments, context);
  } catch (const Error& problem) {
    return refusal(leave_ranks(*context.ranks, problem).value_or(problem), context);
  }
}

void write_report(const Answer& answer, const std::string& file, const Words& words,
                  FileLedger& files) {
  const auto is_clash = [](const Diagnostic& said) { return said.code == file_clash.name; };
  if (file.starts_with('-') || std::ranges::any_of(answer.report.diagnostics, is_clash)) return;
  if (answer.refused && !refusal_may_replace(file, words, files)) return;
  files.permit_writing(file);
  write_file(file, answer.report.json_text());
}

void print(std::ostream& out, const std::string& text) {
  errno = 0;
  if (out << text << std::flush) return;
  fail(Code{"cannot-write"}, {}, "cannot write to standard output: {}",
       errno != 0 ? std::strerror(errno) : "it is closed");
}

}  // namespace

int run_command_line(const Words& words, std::ostream& out, std::ostream& err,
                     const Terminal& terminal, const std::optional<engine::Launch>& launch) {
  const Role role = launch ? role_in(*launch, words) : Role::alone;
  std::unique_ptr<engine::Ranks> joined;
  std::optional<Error> not_joined;
  try {
    if (launch && role == Role::rank) joined = join_in_time(*launch, err);
  } catch (const Error& problem) {
    not_joined = problem;
  }
  engine::Ranks& ranks = joined ? *joined : engine::lone_rank();
  const bool first = ranks.rank() == 0;
  std::ostream nowhere(nullptr);
  Console console(first ? err : nowhere, terminal);
  const Context context{
      .writes_files = first,
      .stop = terminal.stop_request,
      .ranks = &ranks,
      .progress = [&](const Context::Wording& wording) { console.show_progress(wording); },
      .announce = [&](std::string_view line) { console.announce(line); },
      .advise = [&](std::string_view line) { console.advise(line); },
      .show = [&](const Diagnostic& diagnostic) { console.show(diagnostic); },
      .log = [&](std::string_view line) { console.log(line); }};
  std::optional<std::string> json = json_destination(own_words(words));
  const Answer answer =
      not_joined ? refusal(*not_joined, context) : answer_to(words, json, console, context, role);
  if (!first) return 0;
  if (launch && launch->rank > 0 && role != Role::alone && !joined) json.reset();
  console.clear_progress();

  std::vector<Diagnostic> diagnostics = answer.report.diagnostics;
  ExitCode code = answer.exit_code;
  const auto attempt = [&](const auto& write) {
    try {
      write();
    } catch (const Error& problem) {
      const Diagnostic& cause = problem.diagnostics().front();
      const auto says_it = [&](const Diagnostic& said) {
        return said.message.ends_with(cause.message);  // It may start with a rank.
      };
      if (std::ranges::none_of(diagnostics, says_it)) diagnostics.push_back(cause);
      if (code == ExitCode::finished) code = ExitCode::bad_input;
    }
  };
  const Report& report = answer.report;
  if (json && json != standard_output)
    attempt([&] { write_report(answer, *json, words, *context.files); });
  attempt(
      [&] { print(out, json == standard_output ? report.json_text() : printable(report.text)); });
  // Last, so that they are what is left on the screen.
  for (const Diagnostic& diagnostic : std::span(diagnostics).subspan(answer.told))
    console.show(diagnostic);
  return static_cast<int>(code);
}

}  // namespace weft::cli
