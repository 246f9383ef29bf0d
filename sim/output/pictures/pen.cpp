#include "output/pictures/pen.hpp"

#include <fmt/core.h>

#include <array>

#include "output/pictures/svg.hpp"

namespace weft::output {
namespace {

/// The fourth, a cross, leaves what is under it in view.
constexpr std::array shapes{
    "M-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0z",
    "M-3-3h6v6h-6z",
    "M0-4.4l4 7h-8z",
    "M0-.6l2.7-2.7.6.6-2.7 2.7 2.7 2.7-.6.6-2.7-2.7-2.7 2.7-.6-.6 2.7-2.7-2.7-2.7.6-.6z",
    "M0-4.4l3.8 4.4-3.8 4.4-3.8-4.4z",
    "M0 4.4l4-7h-8z",
    "M-1.1-4h2.2v2.9h2.9v2.2h-2.9v2.9h-2.2v-2.9h-2.9v-2.2h2.9z",
    "M0-4.8l1.2 3.2 3.4.1-2.7 2.1.9 3.3-2.8-1.9-2.8 1.9.9-3.3-2.7-2.1 3.4-.1z"};
/// One for each hue. Those of like hues differ in lightness.
constexpr std::array tints{"#66a3e0", "#ee9c62", "#8fdcb4", "#f4f4f4", "#e2b0cf",
                           "#fbe58a", "#b4e4ff", "#b8867c", "#8f80b0"};
constexpr std::array dashes{"", "", "5 3", "1.2 2.4"};
static_assert(tints.size() == hue_count);
static_assert(hue_count == svg::hues.size() && style_count == hue_count * shapes.size());

const char* hue_of(const Pen& pen) {
  return pen.style ? svg::hues.at(*pen.style % hue_count) : "#666";
}

}  // namespace

std::string line_svg(const Pen& pen, std::string_view path) {
  if (pen.line == LineStyle::none || path.empty()) return "";
  return svg::element("path",
                      {{"d", path},
                       {"fill", "none"},
                       {"stroke", hue_of(pen)},
                       {"stroke-width", 1.2},
                       {"stroke-linejoin", "round"},
                       {"stroke-dasharray", dashes.at(static_cast<std::size_t>(pen.line))}});
}

std::string marker_svg(const Pen& pen, PlotPoint at, double scale) {
  if (pen.marker == Marker::none) return "";
  const bool hollow = pen.marker == Marker::hollow;
  const bool outlined = pen.marker == Marker::outlined;
  const std::string scaled = scale == 1 ? "" : fmt::format(" scale({:.2f})", scale);
  return svg::element("path", {{"transform", svg::translate(at.x, at.y) + scaled},
                               {"d", shapes.at(pen.style.value_or(0) % shapes.size())},
                               {"fill", hollow ? "#fff" : hue_of(pen)},
                               {"stroke", outlined ? "#000" : hue_of(pen)},
                               {"stroke-width", hollow ? 1.1 : 0.5}});
}

const char* tint_of(std::size_t style) { return tints.at(style % hue_count); }

}  // namespace weft::output
