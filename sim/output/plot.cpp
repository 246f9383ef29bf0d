#include "output/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/text/unicode.hpp"
#include "output/svg.hpp"

namespace weft::output {
namespace {

// Lengths are in pixels.
constexpr double frame_height = 290;
constexpr double page_margin = 16;
constexpr double panel_gap = 18;
constexpr double line_height = 20;
constexpr double character_width = 6.8;  ///< Generous for the fonts named, at their usual size.
constexpr double sample_width = 30;      ///< Of a line in the legend.

/// Six shapes and seven hues make 42 styles. The fourth, a cross, leaves what is under it in view.
constexpr std::array shapes{
    "M-4.2 0a4.2 4.2 0 1 0 8.4 0a4.2 4.2 0 1 0-8.4 0z",
    "M-3.8-3.8h7.6v7.6h-7.6z",
    "M0-5.4l5 8.6h-10z",
    "M0-.7l3.2-3.2.7.7-3.2 3.2 3.2 3.2-.7.7-3.2-3.2-3.2 3.2-.7-.7 3.2-3.2-3.2-3.2.7-.7z",
    "M0-5.4l5 5.4-5 5.4-5-5.4z",
    "M0 5.4l5-8.6h-10z"};
constexpr std::array dashes{"", "", "6 4", "1.5 3"};
const svg::Attributes heading{{"text-anchor", "middle"}, {"font-size", 13}};

double width_of(std::string_view text) {
  return character_width * static_cast<double>(count_characters(text));
}

const char* hue_of(const Pen& pen) {
  return pen.style ? svg::hues.at(*pen.style % svg::hues.size()) : "#666";
}

std::string line_svg(const Pen& pen, std::string_view path) {
  if (pen.line == LineStyle::none || path.empty()) return "";
  return svg::element("path",
                      {{"d", path},
                       {"fill", "none"},
                       {"stroke", hue_of(pen)},
                       {"stroke-width", 1.4},
                       {"stroke-dasharray", dashes.at(static_cast<std::size_t>(pen.line))}});
}

std::string marker_svg(const Pen& pen, PlotPoint at) {
  if (pen.marker == Marker::none) return "";
  const bool hollow = pen.marker == Marker::hollow;
  return svg::element("path", {{"transform", svg::translate(at.x, at.y)},
                               {"d", shapes.at(pen.style.value_or(0) % shapes.size())},
                               {"fill", hollow ? "#fff" : hue_of(pen)},
                               {"stroke", hue_of(pen)},
                               {"stroke-width", hollow ? 1.4 : 0.4}});
}

std::vector<double> values_of(std::span<const Panel> panels, double PlotPoint::*coordinate) {
  std::vector<double> values;
  for (const Panel& panel : panels) {
    for (const Trace& trace : panel.traces) {
      for (const PlotPoint& point : trace.points) values.push_back(point.*coordinate);
    }
  }
  return values;
}

/// One for each panel.
std::vector<Ruler> y_rulers(const Plot& plot) {
  if (plot.shares_y)
    return {plot.panels.size(), Ruler(plot.y, values_of(plot.panels, &PlotPoint::y))};
  std::vector<Ruler> rulers;
  rulers.reserve(plot.panels.size());
  for (const Panel& panel : plot.panels)
    rulers.emplace_back(plot.y, values_of({&panel, 1}, &PlotPoint::y));
  return rulers;
}

double widest_label(const Ruler& ruler) {
  double widest = 0;
  for (const Tick& tick : ruler.ticks()) widest = std::max(widest, width_of(tick.label));
  return widest;
}

/// The rectangle in which one panel is drawn.
struct Frame {
  const Ruler& x;
  const Ruler& y;
  double left;
  double top;
  double width;
  double slant_height;  ///< What slanted labels need beyond level ones, or 0 if they are level.

  double bottom() const { return top + frame_height; }
  double across(double value) const { return left + x.share(value) * width; }
  double down(double value) const { return bottom() - y.share(value) * frame_height; }
};

std::string rule(std::string_view ink, double x, double y, char direction, double length) {
  const std::string path = fmt::format("M{:.1f} {:.1f}{}{:.1f}", x, y, direction, length);
  return svg::element("path", {{"d", path}, {"stroke", ink}});
}

std::string x_label_svg(const Frame& frame, double at, std::string_view label) {
  if (frame.slant_height == 0)
    return svg::text(at, frame.bottom() + 18, label, {{"text-anchor", "middle"}});
  const std::string slanted = svg::translate(at + 4, frame.bottom() + 12) + " rotate(-60)";
  return svg::text(0, 0, label, {{"text-anchor", "end"}, {"transform", slanted}});
}

/// A level label that would run into the one before it is left out.
std::string x_ticks_svg(const Frame& frame) {
  std::string drawn;
  const double room = frame.slant_height > 0 ? 0 : widest_label(frame.x) + 4;
  double labelled = -room;
  for (const auto& [value, label] : frame.x.ticks()) {
    const double at = frame.across(value);
    const bool named = !label.empty() && at - labelled >= room;
    drawn += rule("#333", at, frame.bottom(), 'v', named ? 5 : 3);
    if (!named) continue;
    labelled = at;
    drawn += rule("#e6e6e6", at, frame.top, 'v', frame_height) + x_label_svg(frame, at, label);
  }
  return drawn;
}

std::string y_ticks_svg(const Frame& frame, bool with_labels) {
  std::string drawn;
  for (const auto& [value, label] : frame.y.ticks()) {
    const double at = frame.down(value);
    drawn += rule("#333", frame.left, at, 'h', label.empty() ? -3 : -5);
    if (label.empty()) continue;
    drawn += rule("#e6e6e6", frame.left, at, 'h', frame.width);
    if (with_labels) drawn += svg::text(frame.left - 8, at + 4, label, {{"text-anchor", "end"}});
  }
  return drawn;
}

std::string traces_svg(const Frame& frame, const std::vector<Trace>& traces) {
  std::string lines;
  std::string markers;
  for (const auto& [pen, points] : traces) {
    std::string path;
    bool joined = false;
    for (const PlotPoint& point : points) {
      const bool shown = frame.x.shows(point.x) && frame.y.shows(point.y);
      if (shown) {
        const PlotPoint at{frame.across(point.x), frame.down(point.y)};
        path += fmt::format("{}{:.1f} {:.1f}", joined ? 'L' : 'M', at.x, at.y);
        markers += marker_svg(pen, at);
      }
      joined = shown;
    }
    lines += line_svg(pen, path);
  }
  return lines + markers;
}

std::string panel_svg(const Plot& plot, const Panel& panel, const Frame& frame, bool leftmost) {
  const double middle = frame.left + frame.width / 2;
  std::string drawn = x_ticks_svg(frame) + y_ticks_svg(frame, leftmost || !plot.shares_y);
  drawn += svg::element("rect", {{"x", frame.left},
                                 {"y", frame.top},
                                 {"width", frame.width},
                                 {"height", frame_height},
                                 {"fill", "none"},
                                 {"stroke", "#333"}});
  drawn += traces_svg(frame, panel.traces);
  drawn += svg::text(middle, frame.top - 8, panel.title, heading);
  drawn += svg::text(middle, frame.bottom() + frame.slant_height + 38, plot.x.title, heading);
  if (!leftmost) return drawn;
  const std::string title =
      svg::text(-(frame.top + frame_height / 2), page_margin + 10, plot.y.title, heading);
  return drawn + svg::element("g", {{"transform", "rotate(-90)"}}, title);
}

/// Flows the entries from `left` to `right`, and moves `y` down past them.
std::string legend_svg(const std::vector<LegendEntry>& legend, double left, double right,
                       double& y) {
  std::string drawn;
  double x = left;
  for (const auto& [label, pen] : legend) {
    const double sample = pen.line == LineStyle::none ? sample_width / 2 : sample_width;
    const double width = sample + 5 + width_of(label);
    if (x > left && x + width > right) {
      x = left;
      y += line_height;
    }
    drawn += line_svg(pen, fmt::format("M{:.1f} {:.1f}h{}", x, y - 4, sample)) +
             marker_svg(pen, {x + sample / 2, y - 4}) + svg::text(x + sample + 5, y, label);
    x += width + 14;
  }
  if (!legend.empty()) y += line_height;
  return drawn;
}

/// Breaks the text at spaces, and moves `y` down past it.
std::string paragraph_svg(std::string_view text, double left, double width, double& y,
                          double font_size, const svg::Attribute& look) {
  const auto fit = static_cast<std::size_t>(width / (character_width * font_size / 12));
  std::string drawn;
  while (!text.empty()) {
    std::size_t end = text.size() <= fit ? text.size() : text.rfind(' ', fit);
    if (end == std::string_view::npos) end = std::min(text.find(' '), text.size());
    drawn += svg::text(left, y, text.substr(0, end), {{"font-size", font_size}, look});
    text.remove_prefix(std::min(end + 1, text.size()));
    y += font_size + 5;
  }
  return drawn;
}

/// The panels, in rows.
class PanelGrid {
 public:
  explicit PanelGrid(const Plot& plot)
      : plot_(plot),
        x_(plot.x, values_of(plot.panels, &PlotPoint::x)),
        ys_(y_rulers(plot)),
        columns_(ys_.size() == 4 ? 2 : std::clamp<std::size_t>(ys_.size(), 1, 3)),
        frame_width_(std::array{560, 400, 320}.at(columns_ - 1)) {
    for (const Ruler& ruler : ys_) label_width_ = std::max(label_width_, widest_label(ruler));
  }

  double left() const { return page_margin + 26 + label_width_; }
  double width() const { return offset_of(columns_ - 1) + frame_width_; }

  /// Moves `y` down past them.
  std::string draw(double& y) const {
    std::string drawn;
    for (std::size_t index = 0; index < ys_.size(); ++index) {
      const Panel& panel = plot_.panels[index];
      const std::size_t column = index % columns_;
      const Frame frame{x_,
                        ys_[index],
                        left() + offset_of(column),
                        y + (panel.title.empty() ? -6 : 14),
                        frame_width_,
                        slant_height()};
      drawn += panel_svg(plot_, panel, frame, column == 0);
      const bool ends_row = column + 1 == columns_ || index + 1 == ys_.size();
      if (ends_row) y = frame.bottom() + frame.slant_height + 62;
    }
    return drawn;
  }

 private:
  double offset_of(std::size_t column) const {
    return static_cast<double>(column) *
           (frame_width_ + panel_gap + (plot_.shares_y ? 0 : label_width_));
  }

  double slant_height() const {
    const double room = frame_width_ / static_cast<double>(x_.ticks().size() + 1);
    return plot_.x.names && widest_label(x_) + 4 > room ? 0.85 * widest_label(x_) : 0;
  }

  const Plot& plot_;
  Ruler x_;
  std::vector<Ruler> ys_;
  std::size_t columns_;
  double frame_width_;
  double label_width_ = 0;  ///< Of the widest on a y axis.
};

}  // namespace

std::string plot_svg(const Plot& plot) {
  const PanelGrid panels(plot);
  const double left = panels.left();
  const double width = panels.width();
  double y = page_margin + 12;
  std::string body = paragraph_svg(plot.title, left, width, y, 15, {"font-weight", "bold"});
  y += 4;
  body += legend_svg(plot.legend, left, left + width, y);
  body += panels.draw(y);
  body += paragraph_svg(plot.caption, left, width, y, 10.5, {"fill", "#555"});
  return svg::document(left + width + 1.5 * page_margin, y, plot.title, body);
}

}  // namespace weft::output
