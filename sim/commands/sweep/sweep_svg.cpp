// The picture of a sweep.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "commands/sweep/sweep_report.hpp"
#include "output/plot.hpp"

namespace weft::commands {
namespace {

/// A fitted line that is further than this from a point would mislead as a picture of the curve.
constexpr double worst_error_drawn = 0.1;

/// What is drawn under the points.
enum class Underlay : std::uint8_t { nothing, model, fit, joins };

std::string capitalized(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string with_times_signs(std::string_view size) {
  std::string text;
  for (const char character : size) text += character == 'x' ? "×" : std::string(1, character);
  return text;
}

std::string x_title(const Abscissa& x) {
  static const std::map<std::string, std::string> titles{
      {"grid", "Grid (columns × rows of PEs)"},
      {"block", "Block (points on each PE)"},
      {"size", "Field (points)"},
      {"length", "Length (f32 values on each PE)"},
      {"group", "Group (PEs)"},
      {"maxit", "Most sweeps"},
      {"check-every", "Sweeps between tests"},
      {"threads", "Threads"},
      {"ramp.latency", "Ramp latency (cycles)"},
      {"label", ""}};
  const auto found = titles.find(x.column);
  return found != titles.end() ? found->second : x.column;
}

/// Ticks go at the values swept, unless those are many plain numbers.
Axis x_axis(const Abscissa& x) {
  constexpr std::size_t most_ticks = 16;
  Axis axis{.title = x_title(x), .names = !x.numeric};
  std::map<double, std::string> labels;  // Sizes such as 8x1 and 4x2 may share a place.
  for (const auto& [value, place] : x.places) {
    std::string& label = labels[place];
    label += (label.empty() ? "" : ", ") + (x.measure.empty() ? value : with_times_signs(value));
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
               Underlay underlay) {
  Panel panel{group.name};
  std::map<double, double> bound;  // The least over the curves, so that it holds for all.
  for (const Curve& curve : group.curves) {
    const LineStyle joins = underlay == Underlay::joins ? LineStyle::solid : LineStyle::none;
    panel.traces.push_back(
        {{curve.series, joins, Marker::filled}, points_of(result, curve, trends.y)});
    if (underlay == Underlay::fit && curve.fit) {
      panel.traces.push_back({{curve.series, LineStyle::solid}, fitted_points(curve, *curve.fit)});
    }
    if (underlay != Underlay::model) continue;
    panel.traces.push_back(
        {{curve.series, LineStyle::solid}, points_of(result, curve, "model_" + trends.y)});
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
      underlay == Underlay::model ? "; lines are the closed-form model" : "",
      missing > 0 ? fmt::format(" Not shown: {} with no result.", counted(missing, "point")) : "");
}

}  // namespace

std::string sweep_svg(const SweepResult& result, const Trends& trends, const Sweepable& swept) {
  const Underlay underlay = choose_underlay(result, trends);
  Plot plot{.title = capitalized(sweep_subject(result)),
            .caption = caption_of(result, trends, underlay, swept.always_timed),
            .x = x_axis(trends.x),
            .y = {figure_called(trends.y, swept).title},
            .shares_y = false};
  std::vector<double> values;
  for (const CurveGroup& group : trends.groups) {
    plot.panels.push_back(panel_of(result, trends, group, underlay));
    for (const Curve& curve : group.curves) {
      for (const Sample& sample : curve.samples) values.push_back(sample.y);
    }
  }
  plot.y.scale = scale_for(values);
  for (const std::string& name : trends.series) {
    plot.legend.push_back(
        {name.empty() ? trends.y : name, {.style = plot.legend.size(), .marker = Marker::filled}});
  }
  if (underlay == Underlay::fit) plot.legend.push_back({"fitted line", {.line = LineStyle::solid}});
  if (underlay == Underlay::model) {
    plot.legend.push_back({"model", {.line = LineStyle::solid}});
    plot.legend.push_back({"lower bound", {.line = LineStyle::dashed}});
  }
  return plot_svg(plot);
}

}  // namespace weft::commands
