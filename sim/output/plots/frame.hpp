// The rectangle of one chart, with its axes. Lengths are in units of which ordinary type takes 12,
// whatever size that has on paper.
#pragma once

#include <string>

#include "output/plots/plot_axis.hpp"

namespace weft::output {

inline constexpr double ordinary_type = 12;
inline constexpr double small_type = 10.5;          ///< Of ticks and legends.
inline constexpr double fine_type = 9;              ///< Of captions, and of notes within a chart.
inline constexpr double slanted_label_room = 13.5;  ///< What one takes along the x axis.

struct Frame {
  const Ruler& x;
  const Ruler& y;
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  double bottom() const { return top + height; }
  double across(double value) const { return left + x.share(value) * width; }
  double down(double value) const { return bottom() - y.share(value) * height; }
};

/// What the ticks and their labels take to the left of a frame.
double y_labels_width(const Ruler& y);
/// What they take under a frame of that width. Names that would meet are slanted.
double x_labels_height(const Ruler& x, double width);
/// How far those labels may reach beyond the frame.
double x_labels_overhang_left(const Ruler& x, double width);
double x_labels_overhang_right(const Ruler& x, double width);

/// The faint lines that go under the marks.
std::string grid_svg(const Frame& frame);
/// The border, the ticks, and as many of their labels as there is room for.
std::string axes_svg(const Frame& frame, bool with_y_labels);

/// A second x axis along the top of a frame, with its title, and the room that it takes there.
std::string upper_axis_svg(const Frame& frame, const Ruler& ruler);
inline constexpr double upper_axis_height = 31;

}  // namespace weft::output
