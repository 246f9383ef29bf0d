// Curves, in panels that share an x axis and a legend.
#pragma once

#include <string>
#include <vector>

#include "output/plots/page.hpp"

namespace weft::output {

/// A point that an axis cannot show, such as 0 on a log scale, is left out and breaks the line.
struct Trace {
  Pen pen;
  std::vector<PlotPoint> points;
};

struct Panel {
  std::string title;
  std::vector<Trace> traces;  ///< Every line is drawn under every marker.
};

struct Plot {
  Page page;
  Axis x;
  Axis y;
  std::vector<Panel> panels;
  bool shares_y = true;  ///< Otherwise each panel has the range that fits it.
};

Drawing draw(const Plot& plot);

/// One panel, for a page with charts of other kinds. A second x axis runs along its top. The ends
/// of both must be fixed.
Chart curve_chart(const Axis& x, const Axis& y, std::vector<Trace> traces, const Axis& upper);

}  // namespace weft::output
