#include "commands/shared/plot_options.hpp"

#include <algorithm>
#include <array>

#include "base/text/strings.hpp"
#include "base/text/unicode.hpp"

namespace weft::commands {
namespace {

constexpr std::array<std::pair<std::string_view, double>, 5> points_in{
    {{"mm", 72 / 25.4}, {"cm", 72 / 2.54}, {"in", 72}, {"pt", 1}, {"px", 0.75}}};

/// "85x60mm", or "3.3in" for a width alone.
Paper read_paper(const Arguments& arguments) {
  constexpr double least_points = 20 * 72 / 25.4;
  constexpr double most_points = 100 * least_points;
  const std::optional<std::string> text = arguments.text("--plot-size");
  if (!text) return {};
  const std::string size = lower_case(trim(*text));
  for (const auto& [unit, points] : points_in) {
    if (!size.ends_with(unit)) continue;
    const std::vector<double> sides = sides_of(size.substr(0, size.size() - unit.size()));
    if (sides.empty() || sides.size() > 2) break;
    const auto [least, most] = std::ranges::minmax(sides);
    if (least * points < least_points - 0.01 || most * points > most_points + 0.01)
      fail_value("--plot-size", *text, "sides from 20 mm to 2 m");
    return {sides.front() * points,
            sides.size() == 2 ? std::optional(sides.back() * points) : std::nullopt};
  }
  fail_value("--plot-size", *text, "a size in mm, cm, in, pt or px, such as 85x60mm or 3.3in");
}

std::optional<std::string> read_words(const Arguments& arguments, const std::string& option) {
  const std::optional<std::string> text = arguments.text(option);
  return text ? std::optional(printable_line(trim(*text))) : std::nullopt;
}

/// "10..1000", or with one end left open.
void read_range(const Arguments& arguments, const std::string& option, AxisLook& axis) {
  const std::optional<std::string> text = arguments.text(option);
  if (!text) return;
  const auto refuse = [&] {
    fail_value(option, *text, "a rising range such as 10..1000, of which one end may be left out");
  };
  const auto end = [&](const std::string& word) -> std::optional<double> {
    if (word.empty()) return std::nullopt;
    const std::vector<double> numbers = sides_of(word);
    if (numbers.size() != 1) refuse();
    return numbers.front();
  };
  const std::vector<std::string> ends = split(*text, "..");
  if (ends.size() != 2 || *text == "..") refuse();
  axis.least = end(ends.front());
  axis.most = end(ends.back());
  if (axis.least && axis.most && *axis.least >= *axis.most) refuse();
  if (axis.scale == Scale::logarithmic &&
      (axis.least.value_or(1) <= 0 || axis.most.value_or(1) <= 0))
    fail_value(option, *text, "ends above 0 on a log scale");
}

/// `prefix` is "--x" or "--y".
AxisLook read_axis_look(const Arguments& arguments, const std::string& prefix) {
  constexpr std::array<std::string_view, 2> scales{"linear", "log"};
  AxisLook axis{read_words(arguments, prefix + "-label"),
                arguments.choice<Scale>(prefix + "-scale", scales)};
  read_range(arguments, prefix + "-range", axis);
  return axis;
}

/// A range with both ends decides the scale, so that figures with one range have one axis.
void apply_look(const AxisLook& look, Axis& axis) {
  const auto& [title, scale, least, most] = look;
  axis.title = title.value_or(axis.title);
  axis.least = least;
  axis.most = most;
  if (least && most) axis.scale = scale_for({*least, *most});
  if (least.value_or(1) <= 0 || most.value_or(1) <= 0) axis.scale = Scale::linear;
  axis.scale = scale.value_or(axis.scale);
}

/// A sweep draws a plot of its own, and none for its points.
Options of_one_plot(Options options) {
  for (Option& option : options) option.for_one_run = true;
  return options;
}

}  // namespace

Drawing draw_with(const PlotLook& look, Plot plot) {
  look.apply_to(plot.page);
  apply_look(look.x, plot.x);
  apply_look(look.y, plot.y);
  return draw(plot);
}

void PlotLook::apply_to(Page& page) const {
  page.title = title.value_or(page.title);
  page.caption = caption.value_or(page.caption);
  page.paper = paper;
}

Options page_options() {
  return of_one_plot(
      {{"--title", "TEXT", "Of the plot; empty for none"},
       {"--caption", "TEXT", "The small print under the plot; empty for none"},
       {"--plot-size", "SIZE", "On paper, such as 85x60mm or 3.3x2.4in; or only a width"},
       {"--font-size", "POINTS", "Of the plot's type (8 with --plot-size, and otherwise 12)"}});
}

Options plot_options() {
  return join({page_options(),
               of_one_plot({{"--x-label", "TEXT", "The title of the x axis"},
                            {"--y-label", "TEXT", "The title of the y axis"},
                            {"--x-range", "A..B", "Fix the ends of the x axis, or one of them"},
                            {"--y-range", "A..B", "Fix the ends of the y axis, or one of them"},
                            {"--x-scale", "linear|log", "Of the x axis"},
                            {"--y-scale", "linear|log", "Of the y axis"}})});
}

PlotLook read_plot_look(const Arguments& arguments) {
  PlotLook look{read_words(arguments, "--title"), read_words(arguments, "--caption"),
                read_paper(arguments), read_axis_look(arguments, "--x"),
                read_axis_look(arguments, "--y")};
  look.paper.type = arguments.number("--font-size");
  if (look.paper.type && (*look.paper.type < 4 || *look.paper.type > 100))
    fail_value("--font-size", arguments.text("--font-size").value_or(""), "from 4 to 100 points");
  return look;
}

void refuse_options(const Arguments& arguments, const Options& options, std::string_view when) {
  for (const Option& option : options) {
    if (option.takes == Takes::truth ? arguments.is_on(option.name) : arguments.has(option.name))
      fail(Code{"bad-option"}, {}, "{} does nothing {}", option.name, when);
  }
}

OutputFile drawn_file(const std::string& file, Drawing drawing, Report& report) {
  constexpr double least_legible = 7;  // Points. The labels of ticks then have 6.
  if (drawing.shrunk && drawing.type < least_legible) {
    report.diagnostics.push_back(
        warning(Code{"small-type"}, {}, "the type in `{}` had to shrink to {:.1f} points to fit",
                file, drawing.type)
            .with_note("give --plot-size more room or only a width, or draw fewer panels"));
  }
  return {file, std::move(drawing.svg)};
}

}  // namespace weft::commands
