#include "commands/sweep/questions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text/excerpt.hpp"

namespace weft::commands {
namespace {

Options contest_options() {
  return {{"--map-y", "COLUMN", "What runs up the map of winners, as --x runs across it"},
          {"--best", "least|most", "Which wins (least, or most of a rate)"},
          {"--tie", "PERCENT", "Those within this much of the best share the win (0)"}};
}

Options sweep_look_options() {
  return join(
      {plot_options(),
       {flag("--share-y", "Give all panels one y axis"),
        pairs({"--style", "VALUE=N", "Give a series the color and marker N, of 1 to 72"})}});
}

/// Phases are known only once the points have run.
std::string read_figure(const Arguments& arguments, const SweepPlan& plan,
                        const std::vector<std::string>& figures) {
  std::string figure = arguments.text("--y").value_or(figures.front());
  if (figure.starts_with(phase_prefix) || std::ranges::count(figures, figure) > 0) return figure;
  const bool meant_side =
      arguments.has("--winners") && std::ranges::count(plan.columns, figure) > 0;
  if (meant_side)
    fail_value("--y", figure, "the figure to judge by, and --map-y a side of the map");
  fail_value("--y", figure, fmt::format("one of {}", fmt::join(figures, ", ")));
}

Contest read_contest(const Arguments& arguments, const SweepPlan& plan, std::string_view figure) {
  constexpr std::array<std::string_view, 2> bests{"least", "most"};
  Contest contest = plan_contest(plan, {arguments.text("--winners").value_or(""),
                                        arguments.text("--x"), arguments.text("--map-y")});
  contest.most_is_best =
      arguments.choice<bool>("--best", bests).value_or(figure.ends_with("_per_second"));
  contest.tie = arguments.number("--tie").value_or(0) / 100;
  if (contest.tie < 0)
    fail_value("--tie", arguments.text("--tie").value_or(""), "a percentage of 0 or more");
  return contest;
}

ChosenStyles read_styles(const Arguments& arguments, const SweepPlan& plan) {
  ChosenStyles styles;
  for (const auto& pair : arguments.pairs("--style", "VALUE=N")) {
    const auto has_it = [&](const SweepPoint& point) {
      return std::ranges::count(point.cells, pair.first) > 0;
    };
    if (std::ranges::none_of(plan.points, has_it)) {
      fail(Code{"bad-sweep"}, {}, "--style names {}, but no column of the sweep has that value",
           backquoted(pair.first));
    }
    const Arguments number{{{"--style", {pair.second}}}};
    styles[pair.first] = number.integer("--style", 1, style_count).value_or(1) - 1;
  }
  return styles;
}

/// An axis of names, or a side of a map, has no scale.
void check_axes(const Arguments& arguments, const Questions& asked) {
  const Options of_x{{"--x-range"}, {"--x-scale"}};
  if (asked.contest) {
    refuse_options(arguments, join({of_x, {{"--y-range"}, {"--y-scale"}, flag("--share-y", "")}}),
                   "to a map of winners, which has a cell for each value");
  } else if (asked.x && !asked.x->numeric) {
    refuse_options(arguments, of_x,
                   fmt::format("to {}, whose values are names", backquoted(asked.x->column)));
  }
}

}  // namespace

Options question_options() {
  return join(
      {{{"--plot", "FILE", "Draw the curves, or the map of winners, as .svg, .pdf or .png",
         FileUse::picture},
        {"--x", "COLUMN", "What to fit and plot against (the numbers with the most values)"},
        {"--y", "FIGURE", "What to fit, plot and judge by (cycles, or seconds for host)"},
        {"--time-unit", "UNIT", "For that figure: cycles, ns, us, ms or s, by each point's clock"},
        {"--winners", "COLUMN", "Say which of its values is best, in each cell of the others"}},
       contest_options(),
       sweep_look_options()});
}

Questions read_questions(const Arguments& arguments, const SweepPlan& plan,
                         const std::vector<std::string>& figures) {
  Questions asked{choose_abscissa(plan, arguments.text("--x")),
                  read_figure(arguments, plan, figures)};
  asked.unit = read_time_unit(arguments, asked.y);
  if (arguments.has("--winners")) {
    asked.contest = read_contest(arguments, plan, asked.y);
    if (!asked.contest->sides.empty()) asked.x = asked.contest->sides.front();
  } else {
    refuse_options(arguments, contest_options(), "without --winners");
  }
  asked.plot = arguments.text("--plot");
  if (!asked.plot) refuse_options(arguments, sweep_look_options(), "without --plot");
  if (asked.plot && !asked.x)
    fail(Code{"bad-option"}, {}, "--plot needs a list, a range or --rows to plot");
  check_axes(arguments, asked);
  asked.look = {read_plot_look(arguments), read_styles(arguments, plan),
                arguments.is_on("--share-y")};
  return asked;
}

}  // namespace weft::commands
