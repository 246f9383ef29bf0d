#include "cli/observer_options.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/strings.hpp"
#include "report/heat_map.hpp"
#include "report/profile_report.hpp"
#include "report/text.hpp"
#include "report/trace_file.hpp"

namespace weft::cli {
namespace {

constexpr std::int64_t most_trace_events = 100'000'000;
constexpr std::int64_t greatest_coordinate = 1'000'000'000;
constexpr Cycle greatest_cycle = Cycle{1} << 62;

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (;;) {
    const std::size_t end = text.find(separator);
    parts.emplace_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + separator.size());
  }
}

/// Both ends are included.
struct Interval {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// "3..8" or "3". An end that is left out is 0, or `most`.
std::optional<Interval> parse_interval(std::string_view text, std::int64_t most) {
  const std::vector<std::string> ends = split(text, "..");
  const auto read = [](const std::string& end, std::int64_t& number) {
    const char* stop = end.data() + end.size();
    const auto [rest, problem] = std::from_chars(end.data(), stop, number);
    return end.empty() || (rest == stop && problem == std::errc{});
  };
  Interval interval{0, most};
  const bool is_read = !trim(text).empty() && ends.size() <= 2 &&
                       read(ends.front(), interval.first) && read(ends.back(), interval.last);
  if (!is_read || interval.first < 0 || interval.first > interval.last || interval.last > most) {
    return std::nullopt;
  }
  return interval;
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
  const std::string coverage = report::coverage_text(timeline);
  answer.views.push_back({file, report::trace_file(timeline)});
  answer.report.text += fmt::format("\nThe trace has {}: {}.\n",
                                    counted(std::ssize(timeline.events), "event"), coverage);
  answer.report.json.add("trace", report::coverage_json(timeline));
  if (!timeline.capped) return;
  answer.report.diagnostics.push_back(
      warning(Code{"trace-capped"}, {},
              fmt::format("the trace ends at cycle {} of {}, where it would pass {}",
                          grouped(timeline.filter.end), grouped(timeline.cycles),
                          counted(timeline.filter.most_events, "event")))
          .with_note("narrow it with --trace-pes, --trace-cycles or --trace-colors, or raise "
                     "--trace-limit"));
}

}  // namespace

Options observer_options() {
  return {
      {"--profile", "", "Show the cycles of each line, the busiest places and the critical path"},
      {.name = "--heat-map",
       .value = "FILE.svg",
       .help = "Profile, and draw the heat maps",
       .output = true},
      {.name = "--trace", .value = "FILE", .help = "Save a trace for Perfetto", .output = true},
      {"--trace-pes", "X0..X1,Y0..Y1", "Trace only these PEs"},
      {"--trace-cycles", "FIRST..LAST", "Trace only these cycles"},
      {"--trace-colors", "A,B", "Trace only the wavelets of these colors"},
      {"--trace-limit", "N", "End the trace before it has more events than this (500,000)"},
  };
}

void read_observer_options(const Arguments& arguments, study::Settings& settings) {
  settings.profile = arguments.has("--profile") || arguments.has("--heat-map");
  if (arguments.has("--trace")) {
    settings.trace = read_filter(arguments);
    return;
  }
  for (const auto& [name, values] : arguments.values) {
    if (name.starts_with("--trace-")) fail(Code{"bad-option"}, {}, name + " needs --trace FILE");
  }
}

Answer with_observations(Answer answer, const Arguments& arguments, const study::RunSummary& run) {
  if (run.profile) {
    answer.report.text += '\n' + report::profile_text(*run.profile) + '\n' +
                          report::critical_path_text(*run.critical_path);
    answer.report.json.add("profile", report::profile_json(*run.profile));
    answer.report.json.add("critical_path", report::critical_path_json(*run.critical_path));
  }
  if (const auto file = arguments.text("--heat-map")) {
    const std::string caption = fmt::format("{} on {}, Weft {}.", counted(run.cycles, "cycle"),
                                            report::machine_text(run.program), version());
    answer.views.push_back({*file, report::heat_maps_svg(*run.profile, caption)});
  }
  if (const auto file = arguments.text("--trace")) add_trace(answer, *file, *run.timeline);
  return answer;
}

}  // namespace weft::cli
