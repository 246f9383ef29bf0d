// Plots as SVG: panels that share an x axis and a legend. Series differ in marker as well as in
// hue, so that a plot also reads in grey and with color blindness.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "output/plot_axis.hpp"

namespace weft::output {

enum class LineStyle : std::uint8_t { none, solid, dashed, dotted };
enum class Marker : std::uint8_t { none, filled, hollow };

struct Pen {
  std::optional<std::size_t> style;  ///< Picks a hue and a marker's shape; grey without one.
  LineStyle line = LineStyle::none;
  Marker marker = Marker::none;
};

struct PlotPoint {
  double x = 0;
  double y = 0;
};

/// A point that an axis cannot show, such as 0 on a log scale, is left out and breaks the line.
struct Trace {
  Pen pen;
  std::vector<PlotPoint> points;
};

struct Panel {
  std::string title;
  std::vector<Trace> traces;  ///< Every line is drawn under every marker.
};

struct LegendEntry {
  std::string label;
  Pen pen;
};

struct Plot {
  std::string title;
  std::string caption;  ///< In small print: what made the figures.
  Axis x;
  Axis y;
  std::vector<Panel> panels;
  std::vector<LegendEntry> legend;
  bool shares_y = true;  ///< Otherwise each panel has the range that fits it.
};

std::string plot_svg(const Plot& plot);

}  // namespace weft::output
