// weft sweep
#include <fmt/format.h>

#include <algorithm>

#include "commands/sweep/plan/plan.hpp"
#include "commands/sweep/points.hpp"
#include "commands/sweep/questions.hpp"

namespace weft::commands {
namespace {

constexpr int most_jobs = 1024;
constexpr std::int64_t most_mebibytes = std::int64_t{1} << 32;

/// Null unless the name is that of a command which can be swept.
const Command* sweepable(std::string_view name) {
  const auto found = std::ranges::find(all_commands(), name, &Command::name);
  return found != all_commands().end() && found->sweepable ? &*found : nullptr;
}

const Command& swept_command(std::string_view name) {
  if (const Command* command = sweepable(name)) return *command;
  std::vector<std::string_view> names;
  for (const Command& command : all_commands()) {
    if (command.sweepable) names.push_back(command.name);
  }
  fail_value("COMMAND", name, one_of(names));
}

std::string with_commas_escaped(std::string_view value) {
  std::string escaped;
  for (const char byte : value) {
    if (byte == ',' && !escaped.ends_with('\\')) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

SweepPlan read_plan(const Arguments& arguments, const Command& command,
                    const std::vector<std::string>& figures) {
  Options options = options_in_sweep(command);
  // -I is the same for all points.
  std::erase_if(options, [](const Option& option) { return option.name == "-I"; });
  std::vector<Assignment> settings;
  for (const Option& option : options) {
    for (const std::string& text : arguments.all(option.name)) {
      std::string& value = settings.emplace_back(assignment_to(option, text)).value;
      if (option.is_one_value != nullptr && option.is_one_value(text))
        value = with_commas_escaped(value);
    }
  }
  const std::optional<std::string> file = arguments.text("--rows");
  SweepPlan plan = plan_sweep(std::string(command.name), settings,
                              file ? read_rows(*file, options) : std::vector<LabelledRow>{},
                              reserved_columns(figures));
  for (const std::string& folder : arguments.all("-I")) plan.folders.emplace_back(folder);
  return plan;
}

SweepOptions read_options(const Arguments& arguments, const Command& command) {
  SweepOptions options{.timed = arguments.is_on("--times") || command.sweepable->always_timed};
  for (const Figure& figure : command.sweepable->figures) {
    if (options.timed || figure.kind != Figure::Kind::wall_time)
      options.figures.push_back(figure.name);
  }
  options.jobs = static_cast<int>(arguments.integer("--jobs", 1, most_jobs).value_or(0));
  options.memory_bytes = arguments.integer("--memory", 1, most_mebibytes).value_or(0) << 20;
  if (const auto file = arguments.text("--csv")) options.csv = *file;
  options.resume = arguments.is_on("--resume");
  if (options.resume && !options.csv) {
    fail(Code{"bad-option"}, {}, "--resume needs --csv, the file to resume from");
  }
  return options;
}

/// A point that fails is a finding, not a failure of the sweep, unless no point finishes.
ExitCode exit_code_of(const SweepResult& result) {
  if (result.done() < result.rows.size()) return ExitCode::interrupted;
  const auto some = [&](std::string_view status) {
    return std::ranges::any_of(result.rows,
                               [&](const auto& row) { return row && (*row)["status"] == status; });
  };
  if (some("differs")) return ExitCode::differs;
  if (some("finished")) return ExitCode::finished;
  if (some("deadlock")) return ExitCode::deadlock;
  if (some("fault")) return ExitCode::fault;
  return some("cycle-limit") ? ExitCode::cycle_limit : ExitCode::bad_input;
}

Answer answer_to(const Questions& asked, const SweepResult& result, const PointRunner& points,
                 const Sweepable& swept) {
  const auto& y = asked.y;
  std::optional<SweepResult> converted;
  if (asked.unit) converted = in_time_unit(result, y, *asked.unit, points.clocks());
  const SweepResult& judged = converted ? *converted : result;
  Findings found{asked.unit};
  if (asked.x) found.trends = find_trends(judged, *asked.x, y);
  if (asked.contest) found.winners = find_winners(judged, *asked.contest, y);

  Answer answer{exit_code_of(result), sweep_report(result, found, swept)};
  answer.refused =
      answer.exit_code == ExitCode::bad_input || answer.exit_code == ExitCode::interrupted;
  if (answer.exit_code != ExitCode::finished && answer.exit_code != ExitCode::differs)
    return answer;
  if (std::ranges::count(result.figures, y) == 0) {
    answer.exit_code = ExitCode::bad_input;
    answer.report.diagnostics.push_back(error(Code{"bad-option"}, {},
                                              "no point has the figure `{}`{}", y,
                                              did_you_mean(y, result.figures)));
  } else if (asked.plot && found.winners) {
    answer.files.push_back(drawn_file(
        *asked.plot, draw_winners(judged, *found.winners, figure_in(y, asked.unit), asked.look),
        answer.report));
  } else if (asked.plot && found.trends) {
    answer.files.push_back(
        drawn_file(*asked.plot, draw_curves(judged, *found.trends, swept, asked.unit, asked.look),
                   answer.report));
  }
  return answer;
}

Answer sweep(const Arguments& arguments, const Context& context) {
  const Command& command = swept_command(arguments.text("COMMAND").value_or(""));
  SweepOptions options = read_options(arguments, command);
  SweepPlan plan = read_plan(arguments, command, options.figures);
  const PointRunner points(command, arguments.all("-I"), context, options.timed);
  for (const SweepPoint& point : plan.points) points.enter_inputs(point);
  const Questions asked = read_questions(arguments, plan, options.figures);

  points.check_ranks_agree(plan, arguments.text("--rows").value_or("--threads"));

  options.stop = context.stop;
  options.ranks = context.ranks;
  options.progress = [&context, all = plan.points.size()](std::size_t done) {
    context.progress([&] { return fmt::format("{} of {} points done", done, all); });
  };
  options.rehearse = [&](const SweepPoint& point) { return points.rehearse(point); };
  return answer_to(asked, run_sweep(std::move(plan), std::cref(points), options), points,
                   *command.sweepable);
}

/// Those of the command that the words name. Their values are lists, which name no file as they
/// are.
Options swept_options(const std::vector<std::string>& words) {
  const auto name = std::ranges::find_if(words, sweepable);
  if (name == words.end()) {
    if (!words.empty() && !words.front().starts_with('-')) swept_command(words.front());
    return {};
  }
  Options options = options_in_sweep(swept_command(*name));
  for (Option& option : options) option.file = FileUse::none;
  return options;
}

}  // namespace

Command sweep_command() {
  const Options own{
      {"COMMAND", "",
       "solve, collective, run or host. Any value of its may be a list a,b or a range: "
       "2x2..64x64 doubles, 1..16:3 steps"},
      {"--rows", "FILE", "Also vary by its lines, each `label NAME=VALUE ...`", FileUse::input},
      {"--csv", "FILE", "Save the rows, each as it finishes", FileUse::output},
      flag("--resume", "Keep the rows that the CSV file has, and run only the others"),
      {"--jobs", "N", "Points at once (one for each core)"},
      {"--memory", "MIB", "What those points may use together (half of the computer's)"},
      flag("--times", "Record wall times too, and so run one point at a time")};
  return {
      .name = "sweep",
      .summary =
          "Run a command for every combination of lists and ranges; fit and plot the results",
      .example =
          "weft sweep collective reduce --algorithm chain,tree --grid 2x1..512x1 --plot cost.svg",
      .options = join({own, question_options()}),
      .run = sweep,
      .simulates = true,
      .more_options = swept_options};
}

}  // namespace weft::commands
