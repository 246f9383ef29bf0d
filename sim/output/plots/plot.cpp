#include "output/plots/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "output/pictures/svg.hpp"

namespace weft::output {
namespace {

/// Of the points that are `within` an x axis, if one is given.
std::vector<double> values_of(std::span<const Panel> panels, double PlotPoint::*coordinate,
                              const Ruler* within = nullptr) {
  std::vector<double> values;
  for (const Panel& panel : panels) {
    for (const Trace& trace : panel.traces) {
      for (const PlotPoint& point : trace.points) {
        if (within == nullptr || within->covers(point.x)) values.push_back(point.*coordinate);
      }
    }
  }
  return values;
}

/// Where a point is drawn. One that is far beyond a fixed end is kept within what renderers take.
PlotPoint place_in(const Frame& frame, PlotPoint point) {
  constexpr double far = 1e6;
  return {std::clamp(frame.across(point.x), -far, far), std::clamp(frame.down(point.y), -far, far)};
}

/// Lines end at the frame.
std::string clipped_to(const Frame& frame, std::string_view lines) {
  const std::string id = fmt::format("frame-{:.0f}-{:.0f}", frame.left, frame.top);
  const std::string box = svg::element(
      "rect",
      {{"x", frame.left}, {"y", frame.top}, {"width", frame.width}, {"height", frame.height}});
  return svg::element("clipPath", {{"id", id}}, box) +
         svg::element("g", {{"clip-path", fmt::format("url(#{})", id)}}, lines);
}

std::string traces_svg(const Frame& frame, const std::vector<Trace>& traces) {
  // Markers of full size would crowd a small frame.
  const double scale = std::clamp(std::sqrt(frame.width * frame.height) / 180, 0.75, 1.0);
  std::string lines;
  std::string markers;
  for (const auto& [pen, points] : traces) {
    std::string path;
    bool joined = false;
    for (const PlotPoint& point : points) {
      const bool shown = frame.x.shows(point.x) && frame.y.shows(point.y);
      if (shown) {
        const PlotPoint at = place_in(frame, point);
        path += fmt::format("{}{:.1f} {:.1f}", joined ? 'L' : 'M', at.x, at.y);
        if (frame.x.covers(point.x) && frame.y.covers(point.y))
          markers += marker_svg(pen, at, scale);
      }
      joined = shown;
    }
    lines += line_svg(pen, path);
  }
  return grid_svg(frame) + clipped_to(frame, lines) + markers;
}

}  // namespace

Chart curve_chart(const Axis& x, const Axis& y, std::vector<Trace> traces, const Axis& upper) {
  const Panel panel{.traces = traces};
  return {.x = Ruler(x, values_of({&panel, 1}, &PlotPoint::x)),
          .y = Ruler(y, values_of({&panel, 1}, &PlotPoint::y)),
          .marks =
              [traces = std::move(traces), ruler = Ruler(upper, {})](const Frame& frame) {
                return traces_svg(frame, traces) + upper_axis_svg(frame, ruler);
              },
          .key_height = upper_axis_height};
}

Drawing draw(const Plot& plot) {
  const Ruler x(plot.x, values_of(plot.panels, &PlotPoint::x));
  const Ruler y(plot.y, values_of(plot.panels, &PlotPoint::y, &x));
  std::vector<Chart> charts;
  charts.reserve(plot.panels.size());
  for (const Panel& panel : plot.panels) {
    charts.push_back({panel.title, x,
                      plot.shares_y ? y : Ruler(plot.y, values_of({&panel, 1}, &PlotPoint::y, &x)),
                      [&panel](const Frame& frame) { return traces_svg(frame, panel.traces); }});
  }
  if (charts.empty()) charts.push_back({"", x, y, grid_svg});
  if (plot.x.names) {  // Each name needs room for its label, within reason.
    const auto count = static_cast<double>(plot.x.ticks.size());
    Chart& first = charts.front();
    first.least_size.x =
        std::max(first.least_size.x, slanted_label_room * std::min(count + 0.1, 24.0));
    first.natural_size.x = std::max(first.natural_size.x, 20 * std::min(count, 60.0));
  }
  return draw_page(plot.page, charts);
}

}  // namespace weft::output
