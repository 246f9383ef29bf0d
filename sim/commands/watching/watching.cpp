#include "commands/watching/watching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text/strings.hpp"
#include "commands/shared/run_report.hpp"
#include "commands/watching/views.hpp"
#include "viewer/replay/replay.hpp"

namespace weft::commands {
namespace {

constexpr std::int64_t most_trace_events = 100'000'000;
constexpr std::int64_t greatest_coordinate = 1'000'000'000;
constexpr Cycle greatest_cycle = Cycle{1} << 62;

/// Both ends are included.
struct Interval {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// "3..8" or "3". An end that is left out is 0, or `most`.
std::optional<Interval> parse_interval(std::string_view text, std::int64_t most) {
  const std::vector<std::string> ends = split(text, "..");
  const auto first = ends.front().empty() ? 0 : parse_integer(ends.front());
  const auto last = ends.back().empty() ? most : parse_integer(ends.back());
  if (trim(text).empty() || ends.size() > 2 || !first || !last) return std::nullopt;
  if (*first < 0 || *first > *last || *last > most) return std::nullopt;
  return Interval{*first, *last};
}

Rect parse_pes(const std::string& text) {
  const std::vector<std::string> sides = split(text, ",");
  const std::optional<Interval> x = parse_interval(sides.front(), greatest_coordinate);
  const std::optional<Interval> y = parse_interval(sides.back(), greatest_coordinate);
  if (sides.size() != 2 || !x || !y) {
    fail_value("--trace-pes", text, "columns and rows, such as 0..3,2");
  }
  return {static_cast<int>(x->first), static_cast<int>(y->first),
          static_cast<int>(x->last - x->first + 1), static_cast<int>(y->last - y->first + 1)};
}

analysis::TraceFilter read_filter(const Arguments& arguments) {
  analysis::TraceFilter filter;
  if (const auto pes = arguments.text("--trace-pes")) filter.pes = parse_pes(*pes);
  if (const auto colors = arguments.text("--trace-colors")) filter.colors = split(*colors, ",");
  if (const auto text = arguments.text("--trace-cycles")) {
    const std::optional<Interval> cycles = parse_interval(*text, greatest_cycle);
    if (!cycles) fail_value("--trace-cycles", *text, "a first and a last cycle, such as 100..500");
    filter.first = cycles->first;
    filter.end = cycles->last + 1;
  }
  filter.most_events =
      arguments.integer("--trace-limit", 1, most_trace_events).value_or(filter.most_events);
  return filter;
}

void add_trace(Answer& answer, const std::string& file, const analysis::Timeline& timeline) {
  const std::string coverage = coverage_text(timeline);
  answer.views.push_back({file, trace_file(timeline)});
  answer.report.text += fmt::format("\nThe trace has {}: {}.\n",
                                    counted(std::ssize(timeline.events), "event"), coverage);
  answer.report.json["trace"] = coverage_json(timeline);
  if (!timeline.capped) return;
  answer.report.diagnostics.push_back(
      warning(Code{"trace-capped"}, {}, "the trace ends at cycle {} of {}, where it would pass {}",
              grouped(timeline.filter.end), grouped(timeline.cycles),
              counted(timeline.filter.most_events, "event"))
          .with_note("narrow it with --trace-pes, --trace-cycles or --trace-colors, or raise "
                     "--trace-limit"));
}

std::optional<Cycle> read_at(const Arguments& arguments) {
  return arguments.integer("--at", 0, std::numeric_limits<Cycle>::max());
}

/// A run that is recorded may have a profile without this, which only its page shows.
bool asks_for_profile(const Arguments& arguments) {
  return arguments.is_on("--profile") || arguments.has("--heat-map");
}

void add_profile(Answer& answer, const Arguments& arguments, const RunSummary& run) {
  Report& report = answer.report;
  report.text += '\n' + profile_text(*run.profile) + '\n' + critical_path_text(*run.critical_path);
  report.json["profile"] = profile_json(*run.profile);
  report.json["critical_path"] = critical_path_json(*run.critical_path);
  if (const auto file = arguments.text("--heat-map")) {
    const std::string caption = fmt::format("{} on {}, Weft {}.", counted(run.cycles, "cycle"),
                                            machine_text(run.program), version());
    answer.views.push_back(drawn_file(
        *file, draw_heat_maps(*run.profile, caption, read_plot_look(arguments)), report));
  }
}

/// A run that --at has stopped has not failed.
void accept_stop(Answer& answer, const Arguments& arguments) {
  answer.exit_code = ExitCode::finished;
  std::vector<Diagnostic>& said = answer.report.diagnostics;
  std::erase_if(said, [](const Diagnostic& it) { return it.code == "cycle-limit"; });
  if (arguments.has("--out") || arguments.has("--get") || arguments.has("--stream-out")) {
    said.push_back(
        warning(Code{"output-kept"}, {}, "no output is saved, since --at stopped the run"));
  }
}

void add_replay(Answer& answer, const Arguments& arguments, const RunSummary& run,
                std::string_view title) {
  Report& report = answer.report;
  const bool stopped = run.status == Status::cycle_limit && read_at(arguments) == run.cycles;
  if (stopped) accept_stop(answer, arguments);
  if (const auto file = arguments.text("--html")) {
    answer.views.push_back({*file, replay::replay_page(title, replay_data(report, run))});
  }
  if (const std::optional<replay::LastState>& state = run.replay->last_state) {
    const bool alone = stopped && !asks_for_profile(arguments) && !run.timeline;
    report.text = (alone ? "" : report.text + '\n') + replay::state_text(*state);
    report.json["at"] = replay::state_json(*state);
  }
}

}  // namespace

Options watching_options() {
  Options options{
      flag("--profile", "Show the cycles of each line, the busiest places and the critical path"),
      {"--heat-map", "FILE", "Profile, and draw the heat maps as .svg, .pdf or .png",
       FileUse::picture},
      {"--trace", "FILE", "Save a trace for Perfetto", FileUse::output},
      {"--trace-pes", "X0..X1,Y0..Y1", "Trace only these PEs"},
      {"--trace-cycles", "FIRST..LAST", "Trace only these cycles"},
      {"--trace-colors", "A,B", "Trace only the wavelets of these colors"},
      {"--trace-limit", "N", "End the trace before it has more events than this (500,000)"},
      {"--html", "FILE", "Write a page that replays the run", FileUse::output},
      {"--at", "CYCLE", "Stop at this cycle, and show where each PE stands"},
      {"--focus", "X,Y", "On a large fabric, --html and --at show the PEs around this one"},
  };
  for (Option& option : options) option.for_one_run = true;
  return join({options, page_options()});
}

void read_watching_options(const Arguments& arguments, Settings& settings) {
  Watch& watch = settings.watch;
  watch = {.profile = asks_for_profile(arguments),
           .last_state = arguments.has("--at"),
           .recording = arguments.has("--html"),
           .centre = arguments.pe("--focus")};
  if (!arguments.has("--heat-map") && !arguments.has("--plot"))
    refuse_options(arguments, page_options(), "without --heat-map or a plot");
  read_plot_look(arguments);  // So that a mistake is found before the run.
  if (arguments.has("--trace")) watch.trace = read_filter(arguments);
  for (const auto& [name, values] : arguments.values) {
    if (!watch.trace && name.starts_with("--trace-"))
      fail(Code{"bad-option"}, {}, name + " needs --trace FILE");
  }
  if (!watch.last_state && !watch.recording) {
    if (watch.centre) fail(Code{"bad-option"}, {}, "--focus goes with --html or --at");
  } else if (settings.context.ranks->count() > 1) {
    fail(Code{"bad-option"}, {},
         "--html and --at need the whole fabric in one process; run them without mpirun");
  }
  if (const std::optional<Cycle> at = read_at(arguments))
    settings.run.max_cycles = std::min(*at, settings.run.max_cycles.value_or(*at));
}

Answer with_views(Answer answer, const Arguments& arguments, const RunSummary& run,
                  std::string_view title) {
  if (run.profile && asks_for_profile(arguments)) add_profile(answer, arguments, run);
  if (const auto file = arguments.text("--trace")) add_trace(answer, *file, *run.timeline);
  if (run.replay) {
    add_replay(answer, arguments, run, title);
  } else if (arguments.has("--html") || arguments.has("--at")) {
    answer.exit_code = ExitCode::interrupted;
  }
  return answer;
}

std::string replay_data(const Report& report, const RunSummary& run) {
  Json analyses{{"profile", nullptr}, {"criticalPath", nullptr}};
  if (run.profile) {
    analyses["profile"] = profile_json(*run.profile);
    analyses["profile"].erase("maps");
    analyses["profile"]["link_width"] = run.profile->link_width;
    analyses["criticalPath"] = critical_path_json(*run.critical_path);
    analyses["criticalPath"]["places"] = critical_places_json(*run.critical_path);
  }
  return replay::run_data(report.json_text(), report.diagnostics, run.replay.get(),
                          std::move(analyses));
}

}  // namespace weft::commands
