// The two pictures of a roofline.
#include <fmt/core.h>

#include <algorithm>

#include "commands/roofline/roofline_report.hpp"
#include "commands/shared/series_styles.hpp"
#include "output/plots/plot.hpp"

namespace weft::commands {
namespace {

using host::RooflinePoint;

constexpr double billion = 1e9;

/// Where `name` is among `names`, to which it is added if it is new.
std::size_t place_among(std::vector<std::string>& names, const std::string& name) {
  const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (place == names.size()) names.push_back(name);
  return place;
}

std::string caption_of(const host::Roofline& roofline) {
  return fmt::format("Measured by Weft {} on {}.", version(), computer_text(roofline));
}

/// From a little left of every point to a little right of every point and every ridge.
std::pair<double, double> intensity_range(const host::Roofline& roofline) {
  std::vector<double> intensities{1};
  for (const RooflinePoint& point : roofline.points) intensities.push_back(point.cost.intensity);
  for (const host::Roofs& roofs : roofline.roofs) {
    intensities.push_back(roofs.peak_flops / roofs.memory_bandwidth);
    intensities.push_back(roofs.peak_flops / roofs.cache_bandwidth);
  }
  const auto [least, most] = std::ranges::minmax(intensities);
  return {least / 3, most * 3};
}

Trace roof(LineStyle line, double peak, double bandwidth, std::pair<double, double> intensities) {
  const auto [least, most] = intensities;
  return {{.line = line},
          {{least, least * bandwidth / billion},
           {peak / bandwidth, peak / billion},
           {most, peak / billion}}};
}

std::string problem_name(const RooflinePoint& point) {
  return fmt::format("{} {}", to_string(point.method), to_string(point.size));
}

/// Adds each method and size to `names`, and gives their styles.
std::vector<std::size_t> problem_styles(const host::Roofline& roofline,
                                        std::vector<std::string>& names) {
  std::vector<std::size_t> styles;
  for (const RooflinePoint& point : roofline.points) {
    if (place_among(names, problem_name(point)) < styles.size()) continue;
    styles.push_back(
        (style_of_value(to_string(point.method)) + style_of_value(to_string(point.size))) %
        style_count);
  }
  return made_distinct(std::move(styles));
}

}  // namespace

Drawing draw_roofline(const host::Roofline& roofline, const PlotLook& look) {
  Plot plot{.page = {"The host solver under its roofline",
                     "Hollow markers are the plain loop, and filled ones are blocked in time. " +
                         caption_of(roofline)},
            .x = {"Intensity (flops a byte)", Scale::logarithmic},
            .y = {"Rate (GFLOP/s)", Scale::logarithmic}};
  const auto intensities = intensity_range(roofline);
  std::vector<std::string> problems;
  const std::vector<std::size_t> styles = problem_styles(roofline, problems);
  for (const host::Roofs& roofs : roofline.roofs) {
    Panel panel{counted(roofs.threads, "thread"),
                {roof(LineStyle::solid, roofs.peak_flops, roofs.memory_bandwidth, intensities),
                 roof(LineStyle::dashed, roofs.peak_flops, roofs.cache_bandwidth, intensities)}};
    for (const RooflinePoint& point : roofline.points) {
      if (point.threads != roofs.threads) continue;
      panel.traces.push_back({{.style = styles[place_among(problems, problem_name(point))],
                               .marker = point.plain ? Marker::hollow : Marker::filled},
                              {{point.cost.intensity, point.flops_per_second() / billion}}});
    }
    plot.panels.push_back(std::move(panel));
  }
  for (const std::string& name : problems) {
    plot.page.legend.push_back(
        {name, {.style = styles[plot.page.legend.size()], .marker = Marker::filled}});
  }
  plot.page.legend.push_back({"memory roof", {.line = LineStyle::solid}});
  plot.page.legend.push_back({"cache roof", {.line = LineStyle::dashed}});
  return draw_with(look, std::move(plot));
}

Drawing draw_scaling(const host::Roofline& roofline, const PlotLook& look) {
  Plot plot{.page = {"How the host solver scales with threads", caption_of(roofline)},
            .x = {"Threads", Scale::logarithmic},
            .y = {"Point updates (billions a second)"}};
  for (const host::Roofs& roofs : roofline.roofs) {
    plot.x.ticks.push_back({static_cast<double>(roofs.threads), grouped(roofs.threads)});
  }
  std::vector<std::string> sizes;
  std::vector<std::string> loops;
  for (const RooflinePoint& point : roofline.points) {
    const std::size_t size = place_among(sizes, to_string(point.size));
    const std::size_t loop = place_among(
        loops, fmt::format("{}, {}", to_string(point.method), point.plain ? "plain" : "blocked"));
    const Pen pen{style_of_value(to_string(point.method)), LineStyle::solid,
                  point.plain ? Marker::hollow : Marker::filled};
    if (size == plot.panels.size()) plot.panels.push_back({sizes[size]});
    if (loop == plot.page.legend.size()) plot.page.legend.push_back({loops[loop], pen});

    std::vector<Trace>& traces = plot.panels[size].traces;  // For each loop: measured, predicted.
    if (2 * loop == traces.size())
      traces.insert(traces.end(), {{pen}, {{pen.style, LineStyle::dashed}}});
    const auto add = [&](Trace& trace, double sweeps_per_second) {
      trace.points.push_back(
          {static_cast<double>(point.threads),
           sweeps_per_second * static_cast<double>(point.size.cells()) / billion});
    };
    add(traces.at(2 * loop), point.sweeps_per_second);
    add(traces.at(2 * loop + 1), point.predicted.sweeps_per_second);
  }
  plot.page.legend.push_back({"the roofline's ceiling", {.line = LineStyle::dashed}});
  return draw_with(look, std::move(plot));
}

}  // namespace weft::commands
