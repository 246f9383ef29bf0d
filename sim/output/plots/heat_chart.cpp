#include "output/plots/heat_chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output/pictures/svg.hpp"

namespace weft::output {
namespace {

constexpr double bar_height = 6;
constexpr double bar_gap = 5;  ///< Between the scale and the frame.

/// From pale yellow through orange to dark red. It darkens steadily, so it also reads in grey.
std::string shade(std::optional<double> heat) {
  if (!heat) return "#d9d9d9";
  const auto mix = [&](double low, double middle, double high) {
    return std::lround(*heat < 0.5 ? std::lerp(low, middle, 2 * *heat)
                                   : std::lerp(middle, high, 2 * *heat - 1));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", mix(255, 245, 110), mix(250, 135, 0), mix(205, 50, 35));
}

/// Each place is centred on its number, and only whole numbers have ticks.
Ruler places_ruler(std::string title, int places, bool reversed = false) {
  Axis axis{.title = std::move(title), .least = -0.5, .most = places - 0.5, .reversed = reversed};
  const Ruler round(axis, {});
  for (const Tick& tick : round.ticks()) {
    if (tick.value == std::round(tick.value)) axis.ticks.push_back(tick);
  }
  return {axis, {}};
}

/// Like cells in a row are one rectangle. Each reaches under the cells that are drawn after it, or
/// else smoothing would leave pale seams between them.
std::string shaded_cells_svg(const Frame& frame, const HeatCells& cells) {
  const Grid<std::optional<double>>& heats = cells.heats;
  const auto edge = [&](double cell, int places) {
    return std::min<double>(cell * cells.step, places) - 0.5;
  };
  std::string drawn;
  for (int y = 0; y < heats.height; ++y) {
    for (int x = 0, end = 0; x < heats.width; x = end) {
      while (end < heats.width && heats[{end, y}] == heats[{x, y}]) ++end;
      const std::string path = fmt::format(
          "M{0:.2f} {1:.2f}H{2:.2f}V{3:.2f}H{0:.2f}z", frame.across(edge(x, cells.width)),
          frame.down(edge(y, cells.height)), frame.across(edge(end + 0.9, cells.width)),
          frame.down(edge(y + 1.9, cells.height)));
      drawn += svg::element("path", {{"d", path}, {"fill", shade(heats[{x, y}])}});
    }
  }
  return drawn;
}

std::string color_scale_svg(const Frame& frame, const HeatCells& cells) {
  const std::string id = fmt::format("heat-{:.0f}-{:.0f}", frame.left, frame.top);
  std::string stops;
  for (const double heat : {0.0, 0.5, 1.0})
    stops += svg::element("stop", {{"offset", heat}, {"stop-color", shade(heat)}});
  const double top = frame.top - bar_gap - bar_height;
  const auto label = [&](double x, std::string_view words, std::string_view anchor) {
    return svg::text(x, top - 2, words, {{"font-size", fine_type}, {"text-anchor", anchor}});
  };
  return svg::element("linearGradient", {{"id", id}}, stops) +
         svg::element("rect", {{"x", frame.left},
                               {"y", top},
                               {"width", frame.width},
                               {"height", bar_height},
                               {"fill", fmt::format("url(#{})", id)}}) +
         label(frame.left, cells.coldest, "start") +
         label(frame.left + frame.width, cells.hottest, "end");
}

}  // namespace

Chart heat_chart(HeatCells cells) {
  constexpr double side = 220;
  // Cells are square, unless that would leave a frame too thin or too tall to label.
  const double shape = std::clamp(1.0 * cells.height / cells.width, 0.2, 2.0);
  Chart chart{.title = cells.title,
              .x = places_ruler("x", cells.width),
              .y = places_ruler("y", cells.height, cells.from_top),
              .natural_size = {side, side * shape},
              .least_size = {70, 70 * std::min(shape, 0.7)},
              .keeps_shape = true,
              .key_height = bar_gap + bar_height + fine_type};
  chart.marks = [cells = std::move(cells)](const Frame& frame) {
    return shaded_cells_svg(frame, cells) + color_scale_svg(frame, cells);
  };
  return chart;
}

}  // namespace weft::output
