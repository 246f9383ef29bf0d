#include "commands/shared/poisson/solution_plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "commands/shared/plot_options.hpp"
#include "commands/shared/series_styles.hpp"
#include "output/plots/heat_chart.hpp"

namespace weft::commands {
namespace {

/// The mean of each square of `step` by `step` points.
Grid<double> coarsened(const Array& field, int width, int height, int step) {
  const std::size_t plane = field.shape.size() == 3 ? field.shape[0] / 2 * width * height : 0;
  Grid<double> means((width + step - 1) / step, (height + step - 1) / step);
  for (int y = 0; y < height; ++y) {
    const int rows = std::min(step, height - y / step * step);
    for (int x = 0; x < width; ++x) {
      const int columns = std::min(step, width - x / step * step);
      means[{x / step, y / step}] +=
          field.at(plane + std::size_t{1} * y * width + x) / rows / columns;
    }
  }
  return means;
}

Chart field_chart(const Array& field) {
  constexpr int most_cells = 160;  // Along a side.
  constexpr double shades = 128;  // So that neighbours often share one, which keeps the file small.
  const auto width = static_cast<int>(field.shape.back());
  const auto height = static_cast<int>(field.shape[field.shape.size() - 2]);
  const int step = (std::max(width, height) + most_cells - 1) / most_cells;
  const Grid<double> means = coarsened(field, width, height, step);
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (const double mean : means.cells) {
    if (!std::isfinite(mean)) continue;
    least = std::min(least, mean);
    most = std::max(most, mean);
  }
  HeatCells cells{
      .title = field.shape.size() == 3 ? fmt::format("u in plane {}", field.shape[0] / 2) : "u",
      .heats = {means.width, means.height},
      .step = step,
      .width = width,
      .height = height};
  if (least <= most) {
    // Three digits of the range, however far from 0 it lies.
    const double size = std::max(std::abs(least), std::abs(most));
    const int digits =
        most > least ? std::clamp(3 + static_cast<int>(std::log10(size / (most - least))), 3, 9)
                     : 3;
    cells.coldest = fmt::format("{:.{}g}", least, digits);
    cells.hottest = fmt::format("{:.{}g}", most, digits);
  }
  if (step > 1) cells.title += fmt::format(", as means of {0} × {0}", step);
  std::ranges::transform(means.cells, cells.heats.cells.begin(), [&](double mean) {
    const double share = most > least ? (mean / 2 - least / 2) / (most / 2 - least / 2) : 0;
    return std::isfinite(mean) ? std::optional(std::round(share * shades) / shades) : std::nullopt;
  });
  return heat_chart(std::move(cells));
}

Axis time_axis(const SolutionPlot& plot) {
  double length = plot.seconds > 0 ? plot.seconds * 1e9 : 1;
  const char* unit = "ns";
  for (const char* larger : {"µs", "ms", "s"}) {
    if (length < 1000) break;
    length /= 1000;
    unit = larger;
  }
  return {
      .title = fmt::format("{} time ({})", plot.kind_of_time, unit), .least = 0, .most = length};
}

Chart history_chart(const SolutionPlot& plot, const Pen& pen) {
  const auto last = static_cast<double>(std::max<std::int64_t>(plot.history.back().sweep, 1));
  Trace curve{pen};
  for (const auto& [sweep, relative] : plot.history)
    curve.points.push_back({static_cast<double>(sweep), relative});
  // A line cannot show a lone point, nor the last before a residual of 0.
  Trace ends{{pen.style, LineStyle::none, Marker::filled},
             {curve.points.front(), curve.points.back()}};
  std::vector traces{std::move(curve), std::move(ends)};
  if (plot.rtol > 0)
    traces.push_back({{.line = LineStyle::dashed}, {{0, *plot.rtol}, {last, *plot.rtol}}});
  return curve_chart({.title = "Sweeps", .least = 0, .most = last},
                     {.title = "Relative residual", .scale = Scale::logarithmic}, std::move(traces),
                     time_axis(plot));
}

}  // namespace

OutputFile draw_solution(const SolutionPlot& plot, const Arguments& arguments, Report& report) {
  const std::string method(to_string(plot.method));
  const Pen pen{style_of_value(method), LineStyle::solid};
  Page page{.caption = fmt::format("{} Weft {}.", plot.caption, version()),
            .legend = {{method, pen}}};
  if (plot.rtol > 0) page.legend.push_back({"rtol", {.line = LineStyle::dashed}});
  read_plot_look(arguments).apply_to(page);
  return drawn_file(*arguments.text(solution_plot_option.name),
                    draw_page(page, {field_chart(plot.field), history_chart(plot, pen)}), report);
}

}  // namespace weft::commands
