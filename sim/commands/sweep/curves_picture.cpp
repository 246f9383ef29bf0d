// The picture of a sweep's curves.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/sweep/sweep_pictures.hpp"
#include "output/plots/plot.hpp"

namespace weft::commands {
namespace {

/// A fitted line that is further than this from a point would mislead as a picture of the curve.
constexpr double worst_error_drawn = 0.1;

/// What is drawn under the points.
enum class Underlay : std::uint8_t { nothing, model, fit, joins };

/// Ticks go at the values swept, unless those are many plain numbers.
Axis x_axis(const Abscissa& x) {
  constexpr std::size_t most_ticks = 16;
  Axis axis{.title = column_title(x), .names = !x.numeric};
  std::map<double, std::string> labels;  // Sizes such as 8x1 and 4x2 may share a place.
  for (const auto& [value, place] : x.places) {
    std::string& label = labels[place];
    label += (label.empty() ? "" : ", ") + value_label(x, value);
  }
  std::vector<double> places;
  for (const auto& [place, label] : labels) {
    axis.ticks.push_back({place, label});
    places.push_back(place);
  }
  // Evenly spaced values were meant for a linear scale, however wide their range.
  const bool even =
      places.size() > 2 && places.back() - places.rbegin()[1] < 1.5 * (places[1] - places[0]);
  if (x.numeric && !even) axis.scale = scale_for(places);
  if (x.numeric && x.measure.empty() && places.size() > most_ticks) axis.ticks.clear();
  return axis;
}

Underlay choose_underlay(const SweepResult& result, const Trends& trends) {
  if (!trends.x.numeric) return Underlay::nothing;
  if (std::ranges::count(result.figures, "model_" + trends.y) > 0) return Underlay::model;
  for (const CurveGroup& group : trends.groups) {
    for (const auto& [series, samples, fit] : group.curves) {
      if (!fit || samples.size() < 3 || fit->worst_error > worst_error_drawn)
        return Underlay::joins;
    }
  }
  return Underlay::fit;
}

std::vector<PlotPoint> points_of(const SweepResult& result, const Curve& curve,
                                 const std::string& figure) {
  std::vector<PlotPoint> points;
  for (const Sample& sample : curve.samples) {
    const auto& row = result.rows[sample.point];
    if (const auto y = row ? figure_of(*row, figure) : std::nullopt)
      points.push_back({sample.x, *y});
  }
  return points;
}

/// Through several places between each two samples, since a line bends on a log scale.
std::vector<PlotPoint> fitted_points(const Curve& curve, const Fit& fit) {
  constexpr int pieces = 4;
  std::vector<PlotPoint> points;
  for (std::size_t index = 1; index < curve.samples.size(); ++index) {
    for (int piece = index == 1 ? 0 : 1; piece <= pieces; ++piece) {
      const double x =
          std::lerp(curve.samples[index - 1].x, curve.samples[index].x, 1.0 * piece / pieces);
      points.push_back({x, fit.intercept + fit.slope * x});
    }
  }
  return points;
}

Panel panel_of(const SweepResult& result, const Trends& trends, const CurveGroup& group,
               Underlay underlay, const std::vector<std::size_t>& styles) {
  Panel panel{group.name};
  std::map<double, double> bound;  // The least over the curves, so that it holds for all.
  for (const Curve& curve : group.curves) {
    const LineStyle joins = underlay == Underlay::joins ? LineStyle::solid : LineStyle::none;
    panel.traces.push_back(
        {{styles[curve.series], joins, Marker::filled}, points_of(result, curve, trends.y)});
    if (underlay == Underlay::fit && curve.fit) {
      panel.traces.push_back(
          {{styles[curve.series], LineStyle::solid}, fitted_points(curve, *curve.fit)});
    }
    if (underlay != Underlay::model) continue;
    panel.traces.push_back(
        {{styles[curve.series], LineStyle::solid}, points_of(result, curve, "model_" + trends.y)});
    for (const auto& [x, y] : points_of(result, curve, "lower_bound_" + trends.y)) {
      bound[x] = bound.contains(x) ? std::min(bound[x], y) : y;
    }
  }
  Trace& lowest = panel.traces.emplace_back(Trace{{.line = LineStyle::dashed}});
  for (const auto& [x, y] : bound) lowest.points.push_back({x, y});
  return panel;
}

std::string caption_of(const SweepResult& result, const Trends& trends, Underlay underlay,
                       bool measured) {
  auto missing = std::ssize(result.rows);
  for (const CurveGroup& group : trends.groups) {
    for (const Curve& curve : group.curves) missing -= std::ssize(curve.samples);
  }
  return fmt::format(
      "Markers are {} by {}{}.{}", measured ? "measured" : "simulated", sweep_maker(result),
      underlay == Underlay::model ? "; lines are the model" : "",
      missing > 0 ? fmt::format(" Not shown: {} with no result.", counted(missing, "point")) : "");
}

}  // namespace

Drawing draw_curves(const SweepResult& result, const Trends& trends, const Sweepable& swept,
                    const std::optional<TimeUnit>& unit, const SweepLook& look) {
  const Underlay underlay = choose_underlay(result, trends);
  const std::vector<std::size_t> styles = styles_of(trends.series_values, look.styles);
  Plot plot{
      .page = {default_title(result), caption_of(result, trends, underlay, swept.always_timed)},
      .x = x_axis(trends.x),
      .y = {title_in(figure_called(trends.y, swept).title, unit)},
      .shares_y = look.shares_y};
  std::vector<double> values;
  for (const CurveGroup& group : trends.groups) {
    plot.panels.push_back(panel_of(result, trends, group, underlay, styles));
    for (const Curve& curve : group.curves) {
      for (const Sample& sample : curve.samples) values.push_back(sample.y);
    }
  }
  plot.y.scale = scale_for(values);
  std::vector<LegendEntry>& legend = plot.page.legend;
  for (const std::string& name : trends.series) {
    legend.push_back({name.empty() ? (swept.always_timed ? "measured" : "simulated") : name,
                      {.style = styles[legend.size()], .marker = Marker::filled}});
  }
  if (underlay == Underlay::fit) legend.push_back({"fitted line", {.line = LineStyle::solid}});
  if (underlay == Underlay::model) {
    legend.push_back({"model", {.line = LineStyle::solid}});
    legend.push_back({"lower bound", {.line = LineStyle::dashed}});
  }
  return draw_with(look, std::move(plot));
}

}  // namespace weft::commands
