#include "commands/execute.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "arrays/array_files.hpp"
#include "base/safe_file.hpp"
#include "base/text/excerpt.hpp"
#include "commands/lockstep.hpp"
#include "output/pictures/picture_file.hpp"

namespace weft::commands {
namespace {

/// Someone who takes --json for a flag gives it the operand, which no report may then replace.
[[noreturn]] void fail_missing(const Command& command, const Option& operand,
                               const Arguments& arguments) {
  const std::string message = fmt::format("`weft {}` needs its {}", command.name, operand.name);
  const std::string report = arguments.text("--json").value_or("");
  if (!is_ordinary_file(report)) fail_usage(command, message);
  fail(file_clash, {}, "{}; `{}` was taken as the file of --json", message, report);
}

void enter_files(const Options& options, const Arguments& arguments, FileLedger& files) {
  for (const Option& option : options) {
    if (option.file == FileUse::none) continue;
    std::vector<std::string> values = arguments.all(option.name);
    if (!option.repeats && !values.empty()) values = {values.back()};
    for (const std::string& value : values) {
      const std::string file = option.takes == Takes::pair
                                   ? cut_pair(option.name, value, option.placeholder).second
                                   : value;
      if (option.file == FileUse::report && file == standard_output) continue;
      // A value that looks like an option means that the file's name was forgotten.
      if (is_written(option.file) && file.starts_with('-'))
        fail_value(option.name, file, "a file's name");
      files.enter(file, option.file, std::string(option.name));
    }
  }
}

void check_arguments(const Command& command, const Options& options, const Arguments& arguments) {
  for (const auto& [name, values] : arguments.values) {
    if (std::ranges::count(options, name, &Option::name) == 0)
      fail_unknown_option(command, options, name);
  }
  for (const Option& option : command.options) {
    if (option.is_operand() && !option.repeats && !arguments.has(option.name))
      fail_missing(command, option, arguments);
  }
}

/// All or none. Adds a warning for each old file that a failed command leaves as it was.
void write_files(Answer& answer, const Context& context) {
  StagedFiles staged;
  const auto stage = [&](const OutputFile& file) {
    context.files->permit_writing(file.path);
    context.log(fmt::format("writing {} bytes to {}", file.bytes.size(), file.path.string()));
    staged.stage(file.path, file.bytes);
  };
  for (const OutputFile& file : answer.files) {
    // A wrong result is worth looking at, but never worth the loss of an earlier one.
    if (answer.exit_code == ExitCode::finished || answer.files_are_sound ||
        !is_ordinary_file(file.path)) {
      stage(file);
      continue;
    }
    answer.report.diagnostics.push_back(warning(Code{"output-kept"}, {},
                                                "`{}` is left as it was, since the run failed",
                                                file.path.string()));
  }
  std::ranges::for_each(answer.views, stage);
  staged.commit();
}

/// Commands draw in SVG. This gives each picture the format that its name asks for.
void convert_pictures(std::vector<OutputFile>& files, const Options& options,
                      const Arguments& arguments) {
  for (OutputFile& file : files) {
    const auto names_it = [&](const Option& option) {
      return option.file == FileUse::picture && arguments.text(option.name) == file.path.string();
    };
    if (std::ranges::any_of(options, names_it))
      file.bytes = picture_bytes(file.path, std::move(file.bytes));
  }
}

/// Where its files cannot be written, a command still says what it found.
Answer with_files_written(Answer answer, const Options& options, const Arguments& arguments,
                          const Context& context) {
  if (const auto out = arguments.text("--out"); out && answer.field) {
    answer.files.push_back({*out, format_array(*answer.field, array_format(*out))});
  }
  try {
    convert_pictures(answer.files, options, arguments);
    convert_pictures(answer.views, options, arguments);
    write_files(answer, context);
    return answer;
  } catch (const Error& problem) {
    Report& found = answer.report;
    std::ranges::copy(problem.diagnostics(), std::back_inserter(found.diagnostics));
    found.json = json_heading("invalid");
    return {.exit_code = ExitCode::bad_input, .report = std::move(found), .told = answer.told};
  }
}

std::optional<Error> failure_of(const std::function<void()>& step) {
  try {
    step();
    return std::nullopt;
  } catch (const Error& problem) {
    return problem;
  } catch (const std::bad_alloc&) {
    return Error(out_of_memory());
  }
}

}  // namespace

void fail_usage(const Command& command, std::string message) {
  throw Error(error(Code{"bad-option"}, {}, std::move(message))
                  .with_note(fmt::format("`weft {} --help` lists the options", command.name)));
}

void fail_unknown_option(const Command& command, const Options& options, const std::string& name) {
  std::vector<std::string> names;
  for (const Option& option : options) names.emplace_back(option.name);
  fail_usage(command, fmt::format("`weft {}` has no option {}{}", command.name, backquoted(name),
                                  did_you_mean(name, names)));
}

Answer execute(const Command& command, const Options& options, const Arguments& arguments,
               const Context& context) {
  Answer answer;
  std::optional<Error> failure = failure_of([&] {
    check_arguments(command, options, arguments);
    if (context.writes_files) enter_files(options, arguments, *context.files);
    const bool alone = context.ranks->count() == 1;
    answer =
        command.run(arguments, alone ? context : in_lockstep(context, command, options, arguments));
    context.log(fmt::format("{} is done", command.name));
  });
  failure = leave_ranks(*context.ranks, failure);
  if (!failure && context.writes_files) {
    failure = failure_of(
        [&] { answer = with_files_written(std::move(answer), options, arguments, context); });
  }
  return failure ? refusal(*failure, context) : std::move(answer);
}

Answer refusal(const Error& problem, const Context& context) {
  // Ctrl-C breaks a read that is waiting on a pipe or a terminal.
  const bool interrupted = context.stop != nullptr && *context.stop;
  return {.exit_code = interrupted ? ExitCode::interrupted : ExitCode::bad_input,
          .report = {.json = json_heading(interrupted ? "interrupted" : "invalid"),
                     .diagnostics = problem.diagnostics()},
          .refused = true};
}

}  // namespace weft::commands
