// What every command that draws a plot lets the user say about its look.
#pragma once

#include <optional>
#include <string>

#include "commands/arguments.hpp"
#include "commands/option.hpp"
#include "commands/report.hpp"
#include "output/plots/plot.hpp"

namespace weft::commands {

struct AxisLook {
  std::optional<std::string> title;
  std::optional<Scale> scale;
  std::optional<double> least;
  std::optional<double> most;
};

/// What is not given is left to the command. An empty title or caption is left out.
struct PlotLook {
  std::optional<std::string> title;
  std::optional<std::string> caption;
  Paper paper;
  AxisLook x;
  AxisLook y;

  void apply_to(Page& page) const;
};

Drawing draw_with(const PlotLook& look, Plot plot);

/// --title, --caption, --plot-size and --font-size.
Options page_options();
/// Those, and the label, range and scale of each axis.
Options plot_options();
/// Throws Error.
PlotLook read_plot_look(const Arguments& arguments);

/// Throws Error if one of `options` is given, since it does nothing `when`, as in "without --plot".
void refuse_options(const Arguments& arguments, const Options& options, std::string_view when);

/// Warns in the report if the type had to be made small.
OutputFile drawn_file(const std::string& file, Drawing drawing, Report& report);

}  // namespace weft::commands
