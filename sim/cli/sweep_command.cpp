// weft sweep
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "cli/files.hpp"
#include "cli/shared_options.hpp"
#include "report/sweep_figures.hpp"
#include "report/sweep_report.hpp"
#include "study/sweep_rows_file.hpp"

namespace weft::cli {
namespace {

using Takes = study::SweepOption::Takes;

constexpr std::array<std::string_view, 4> sweepable{"solve", "collective", "run", "host"};
constexpr int most_jobs = 1024;
constexpr std::int64_t most_mebibytes = std::int64_t{1} << 32;

const Command& swept_command(std::string_view name) {
  if (std::ranges::count(sweepable, name) == 0) {
    fail_value("COMMAND", name, "solve, collective, run or host");
  }
  return *std::ranges::find(commands(), name, &Command::name);
}

/// A row has no place for a point's files, nor for what observers see.
bool has_place_in_sweep(const Option& option) {
  return !option.output && option.name != "--get" && option.name != "--stream-out" &&
         option.name != "--profile" && option.name != "--at" && option.name != "--focus" &&
         !option.name.starts_with("--trace");
}

/// What a sweep can vary. The folders of -I are the same for every point.
std::vector<study::SweepOption> options_of(const Command& command) {
  std::vector<study::SweepOption> options;
  for (const Option& option : command.options) {
    if (!has_place_in_sweep(option) || option.name == "-I") continue;
    const bool flag = option.value.empty() && option.name.starts_with('-');
    const bool pair = option.value.find('=') != std::string_view::npos;
    options.push_back({std::string(option.name), flag   ? Takes::truth
                                                 : pair ? Takes::pair
                                                        : Takes::value});
  }
  return options;
}

study::SweepPlan read_plan(const Arguments& arguments, const Command& command,
                           const std::vector<std::string>& figures) {
  const std::vector<study::SweepOption> options = options_of(command);
  std::vector<study::Setting> settings;
  for (const study::SweepOption& option : options) {
    for (const std::string& text : arguments.all(option.name))
      settings.push_back(option.setting(text));
  }
  const std::optional<std::string> file = arguments.text("--rows");
  study::SweepPlan plan =
      study::plan_sweep(std::string(command.name), settings,
                        file ? study::read_rows(*file, options) : std::vector<study::LabelledRow>{},
                        study::reserved_columns(figures));
  for (const std::string& folder : arguments.all("-I")) plan.folders.emplace_back(folder);
  return plan;
}

Arguments arguments_of(const study::SweepPoint& point, const Command& command) {
  Arguments arguments;
  for (const auto& [option, key, value] : point.settings) {
    arguments.values[option].push_back(key.empty() ? value : fmt::format("{}={}", key, value));
  }
  for (const study::SweepOption& option : options_of(command)) {
    const std::optional<std::string> truth = arguments.text(option.name);
    if (option.takes != Takes::truth || !truth || truth == "true") continue;
    if (truth != "false") fail_value(option.name, *truth, "true or false");
    arguments.values.erase(option.name);
  }
  return arguments;
}

/// No output may take the place of a file that a list or a row gives the sweep to read.
void check_files_apart(const Arguments& arguments, const study::SweepPlan& plan) {
  std::vector<NamedFile> files = named_files(sweep_command().options, arguments);
  std::set<std::string_view> seen;
  for (const study::SweepPoint& point : plan.points) {
    for (const auto& [option, key, value] : point.settings) {
      if (seen.insert(value).second) files.push_back({value, option});
    }
  }
  check_apart(files);
}

study::SweepOptions read_options(const Arguments& arguments, const Command& command) {
  study::SweepOptions options{.timed = command.name == "host" || arguments.has("--times")};
  options.figures = report::sweep_figures(command.name, options.timed);
  options.jobs = static_cast<int>(arguments.integer("--jobs", 1, most_jobs).value_or(0));
  options.memory_bytes = arguments.integer("--memory", 1, most_mebibytes).value_or(0) << 20;
  if (const auto file = arguments.text("--csv")) options.csv = *file;
  options.resume = arguments.has("--resume");
  if (options.resume && !options.csv) {
    fail(Code{"bad-option"}, {}, "--resume needs --csv, the file to resume from");
  }
  return options;
}

/// Phases are known only once the points have run.
void check_figure(const std::string& figure, const std::vector<std::string>& figures) {
  if (figure.starts_with(report::phase_prefix) || std::ranges::count(figures, figure) > 0) return;
  fail_value("--y", figure, fmt::format("one of {}", fmt::join(figures, ", ")));
}

/// A point that fails is a finding, not a failure of the sweep, unless no point finishes.
ExitCode exit_code_of(const study::SweepResult& result) {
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

study::RunPoint point_runner(const Command& command, const Arguments& shared, bool timed) {
  return [&command, &shared, timed](const study::SweepPoint& point,
                                    const study::PointOptions& options) {
    Arguments arguments = arguments_of(point, command);
    arguments.values.emplace("-I", shared.all("-I"));
    arguments.values.try_emplace("--threads", 1, std::to_string(options.threads));
    std::ostringstream unheard;
    Console console(unheard, {.stop_request = options.stop});
    return report::sweep_row(command.name, timed, command.run(arguments, console).report);
  };
}

Answer sweep(const Arguments& arguments, Console& console) {
  const Command& command = swept_command(arguments.text("COMMAND").value_or(""));
  study::SweepOptions options = read_options(arguments, command);
  study::SweepPlan plan = read_plan(arguments, command, options.figures);
  check_files_apart(arguments, plan);
  const std::optional<study::Abscissa> x = study::choose_abscissa(plan, arguments.text("--x"));
  const std::string y = arguments.text("--y").value_or(options.figures.front());
  check_figure(y, options.figures);
  const std::optional<std::string> plot = arguments.text("--plot");
  if (plot && !x) fail(Code{"bad-option"}, {}, "--plot needs a list, a range or --rows to plot");

  options.stop = console.stop_request();
  options.progress = [&console, all = plan.points.size()](std::size_t done) {
    console.show_progress(fmt::format("{} of {} points done", done, all));
  };
  const study::SweepResult result =
      study::run_sweep(std::move(plan), point_runner(command, arguments, options.timed), options);

  std::optional<study::Trends> trends;
  if (x) trends = study::find_trends(result, *x, y);
  Answer answer{exit_code_of(result), report::sweep_report(result, trends)};
  if (answer.exit_code != ExitCode::finished && answer.exit_code != ExitCode::differs)
    return answer;
  if (std::ranges::count(result.figures, y) == 0) {
    answer.exit_code = ExitCode::bad_input;
    answer.report.diagnostics.push_back(
        error(Code{"bad-option"}, {},
              fmt::format("no point has the figure `{}`{}", y, did_you_mean(y, result.figures))));
  } else if (plot && trends) {
    answer.files.push_back({*plot, report::sweep_svg(result, *trends)});
  }
  return answer;
}

/// Those of the command that the words name. A flag takes a list if it is written with `=`.
Options swept_options(const std::vector<std::string>& words) {
  const auto name = std::ranges::find_first_of(words, sweepable);
  if (name == words.end()) {
    if (words.size() > 1 && !words[1].starts_with('-')) swept_command(words[1]);
    return {};
  }
  Options options = swept_command(*name).options;
  std::erase_if(options, std::not_fn(has_place_in_sweep));
  for (Option& option : options) {
    const std::string joined = fmt::format("{}=", option.name);
    const auto gives_list = [&](const std::string& word) { return word.starts_with(joined); };
    if (option.value.empty() && option.name.starts_with('-') &&
        std::ranges::any_of(words, gives_list)) {
      option.value = "true,false";
    }
  }
  return options;
}

}  // namespace

Command sweep_command() {
  return {
      .name = "sweep",
      .summary =
          "Run a command for every combination of lists and ranges; fit and plot the results",
      .example =
          "weft sweep collective reduce --algorithm chain,tree --grid 2x1..512x1 --plot cost.svg",
      .options =
          {{"COMMAND", "",
            "solve, collective, run or host. Any value of its may be a list a,b or a range: "
            "2x2..64x64 doubles, 1..16:3 steps"},
           {.name = "--rows",
            .value = "FILE",
            .help = "Also vary by its lines, each `label NAME=VALUE ...`",
            .input = true},
           {.name = "--csv",
            .value = "FILE",
            .help = "Save the rows, each as it finishes",
            .output = true},
           {"--resume", "", "Keep the rows that the CSV file has, and run only the others"},
           {.name = "--plot", .value = "FILE.svg", .help = "Draw the curves", .output = true},
           {"--x", "COLUMN", "What to fit and plot against (the numbers with the most values)"},
           {"--y", "FIGURE", "What to fit and plot (cycles, or seconds for host)"},
           {"--jobs", "N", "Points at once (one for each core)"},
           {"--memory", "MIB", "What those points may use together (half of the computer's)"},
           {"--times", "", "Record wall times too, and so run one point at a time"}},
      .run = sweep,
      .more_options = swept_options};
}

}  // namespace weft::cli
