// How a series is drawn. Series differ in marker as well as in hue, so that a plot also reads in
// grey and with color blindness.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weft::output {

/// Nine hues and eight shapes. Styles that are nine apart share a hue, and eight apart a shape.
inline constexpr std::size_t hue_count = 9;
inline constexpr std::size_t style_count = 72;

enum class LineStyle : std::uint8_t { none, solid, dashed, dotted };
/// One that is `outlined` in black stands out on its own tint.
enum class Marker : std::uint8_t { none, filled, hollow, outlined };

struct Pen {
  std::optional<std::size_t> style;  ///< Picks a hue and a marker's shape; grey without one.
  LineStyle line = LineStyle::none;
  Marker marker = Marker::none;
};

struct PlotPoint {
  double x = 0;
  double y = 0;
};

/// `path` is SVG's path data.
std::string line_svg(const Pen& pen, std::string_view path);
/// About 8 units wide, times `scale`.
std::string marker_svg(const Pen& pen, PlotPoint at, double scale = 1);

/// The style's hue as the fill of an area, on which its marker and black type can be read.
const char* tint_of(std::size_t style);

}  // namespace weft::output
