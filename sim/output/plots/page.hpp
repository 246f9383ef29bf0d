// A whole figure: a title, a legend, charts in rows, and a caption. The legend stands above the
// charts, so it hides nothing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "output/pictures/pen.hpp"
#include "output/plots/frame.hpp"

namespace weft::output {

struct LegendEntry {
  std::string label;
  Pen pen;
  std::string swatch;  ///< The color of a patch behind the marker, if it has one.
};

/// A size in print, in points of 1/72 inch. What is not given follows from what is drawn.
struct Paper {
  std::optional<double> width;
  std::optional<double> height;  ///< Only with a width.
  std::optional<double> type;    ///< The size of ordinary type.
};

struct Page {
  std::string title;
  std::string caption;  ///< In small print: what made the figures.
  std::vector<LegendEntry> legend;
  Paper paper;
};

/// Charts side by side leave out what they would repeat of their axes. Their frames have one size,
/// which follows from the first chart.
struct Chart {
  std::string title;
  Ruler x;
  Ruler y;
  std::function<std::string(const Frame&)> marks;  ///< Gives the markup within the frame.
  PlotPoint natural_size{330, 200};  ///< Of its frame, where the paper does not decide.
  PlotPoint least_size{90, 55};      ///< Of a frame that can still be read.
  bool keeps_shape = false;          ///< The natural one, where the paper leaves the height free.
  double key_height = 0;  ///< Room above the frame, in which the marks may draw their key.
};

struct Drawing {
  std::string svg;
  double type = 0;      ///< The size of ordinary type, in points.
  bool shrunk = false;  ///< That is less than was wanted, since the charts would not fit otherwise.
};

/// There is at least one chart.
Drawing draw_page(const Page& page, const std::vector<Chart>& charts);

}  // namespace weft::output
