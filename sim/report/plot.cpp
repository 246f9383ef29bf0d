#include "report/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/unicode.hpp"
#include "report/text.hpp"

namespace weft::report {
namespace {

// Lengths are in pixels.
constexpr double frame_height = 290;
constexpr double page_margin = 16;
constexpr double panel_gap = 18;
constexpr double line_height = 20;
constexpr double character_width = 6.8;  ///< Generous for the fonts named, at their usual size.
constexpr double sample_width = 30;      ///< Of a line in the legend.

/// Okabe and Ito's hues, which stay apart for readers with color blindness.
constexpr std::array hues{"#0072b2", "#d55e00", "#009e73", "#000000",
                          "#cc79a7", "#e69f00", "#56b4e9"};
/// Six shapes and seven hues make 42 styles. The fourth, a cross, leaves what is under it in view.
constexpr std::array shapes{
    "M-4.2 0a4.2 4.2 0 1 0 8.4 0a4.2 4.2 0 1 0-8.4 0z",
    "M-3.8-3.8h7.6v7.6h-7.6z",
    "M0-5.4l5 8.6h-10z",
    "M0-.7l3.2-3.2.7.7-3.2 3.2 3.2 3.2-.7.7-3.2-3.2-3.2 3.2-.7-.7 3.2-3.2-3.2-3.2.7-.7z",
    "M0-5.4l5 5.4-5 5.4-5-5.4z",
    "M0 5.4l5-8.6h-10z"};
constexpr std::array dashes{"", "", R"( stroke-dasharray="6 4")", R"( stroke-dasharray="1.5 3")"};

double width_of(std::string_view text) {
  return character_width * static_cast<double>(count_characters(text));
}

std::string text_at(double x, double y, std::string_view text, std::string_view attributes = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}{}>{}</text>\n", x, y,
                     attributes.empty() ? "" : " ", attributes, escape_markup(text));
}

const char* hue_of(const Pen& pen) {
  return pen.style ? hues.at(*pen.style % hues.size()) : "#666";
}

std::string line_svg(const Pen& pen, std::string_view path) {
  if (pen.stroke == Stroke::none || path.empty()) return "";
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.4\"{}/>\n", path,
                     hue_of(pen), dashes.at(static_cast<std::size_t>(pen.stroke)));
}

std::string marker_svg(const Pen& pen, PlotPoint at) {
  if (pen.marker == Marker::none) return "";
  const bool hollow = pen.marker == Marker::hollow;
  return fmt::format(
      "<path transform=\"translate({:.1f} {:.1f})\" d=\"{}\" fill=\"{}\" stroke=\"{}\" "
      "stroke-width=\"{}\"/>\n",
      at.x, at.y, shapes.at(pen.style.value_or(0) % shapes.size()), hollow ? "#fff" : hue_of(pen),
      hue_of(pen), hollow ? 1.4 : 0.4);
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
  return fmt::format("<path d=\"M{:.1f} {:.1f}{}{:.1f}\" stroke=\"{}\"/>\n", x, y, direction,
                     length, ink);
}

std::string x_label_svg(const Frame& frame, double at, std::string_view label) {
  if (frame.slant_height == 0)
    return text_at(at, frame.bottom() + 18, label, R"(text-anchor="middle")");
  return text_at(
      0, 0, label,
      fmt::format(R"x(text-anchor="end" transform="translate({:.1f} {:.1f}) rotate(-60)")x", at + 4,
                  frame.bottom() + 12));
}

/// A level label that would run into the one before it is left out.
std::string x_ticks_svg(const Frame& frame) {
  std::string svg;
  const double room = frame.slant_height > 0 ? 0 : widest_label(frame.x) + 4;
  double labelled = -room;
  for (const auto& [value, label] : frame.x.ticks()) {
    const double at = frame.across(value);
    const bool named = !label.empty() && at - labelled >= room;
    svg += rule("#333", at, frame.bottom(), 'v', named ? 5 : 3);
    if (!named) continue;
    labelled = at;
    svg += rule("#e6e6e6", at, frame.top, 'v', frame_height) + x_label_svg(frame, at, label);
  }
  return svg;
}

std::string y_ticks_svg(const Frame& frame, bool with_labels) {
  std::string svg;
  for (const auto& [value, label] : frame.y.ticks()) {
    const double at = frame.down(value);
    svg += rule("#333", frame.left, at, 'h', label.empty() ? -3 : -5);
    if (label.empty()) continue;
    svg += rule("#e6e6e6", frame.left, at, 'h', frame.width);
    if (with_labels) svg += text_at(frame.left - 8, at + 4, label, R"(text-anchor="end")");
  }
  return svg;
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
  std::string svg = x_ticks_svg(frame) + y_ticks_svg(frame, leftmost || !plot.shares_y);
  svg += fmt::format(
      "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{}\" height=\"{}\" fill=\"none\" "
      "stroke=\"#333\"/>\n",
      frame.left, frame.top, frame.width, frame_height);
  svg += traces_svg(frame, panel.traces);
  svg += text_at(middle, frame.top - 8, panel.title, R"(text-anchor="middle" font-size="13")");
  svg += text_at(middle, frame.bottom() + frame.slant_height + 38, plot.x.title,
                 R"(text-anchor="middle" font-size="13")");
  if (!leftmost) return svg;
  return svg + text_at(-(frame.top + frame_height / 2), page_margin + 10, plot.y.title,
                       R"x(transform="rotate(-90)" text-anchor="middle" font-size="13")x");
}

/// Flows the entries from `left` to `right`, and moves `y` down past them.
std::string legend_svg(const std::vector<LegendEntry>& legend, double left, double right,
                       double& y) {
  std::string svg;
  double x = left;
  for (const auto& [label, pen] : legend) {
    const double sample = pen.stroke == Stroke::none ? sample_width / 2 : sample_width;
    const double width = sample + 5 + width_of(label);
    if (x > left && x + width > right) {
      x = left;
      y += line_height;
    }
    svg += line_svg(pen, fmt::format("M{:.1f} {:.1f}h{}", x, y - 4, sample)) +
           marker_svg(pen, {x + sample / 2, y - 4}) + text_at(x + sample + 5, y, label);
    x += width + 14;
  }
  if (!legend.empty()) y += line_height;
  return svg;
}

/// Breaks the text at spaces, and moves `y` down past it.
std::string paragraph_svg(std::string_view text, double left, double width, double& y,
                          double font_size, std::string_view attributes) {
  const auto fit = static_cast<std::size_t>(width / (character_width * font_size / 12));
  std::string svg;
  while (!text.empty()) {
    std::size_t end = text.size() <= fit ? text.size() : text.rfind(' ', fit);
    if (end == std::string_view::npos) end = std::min(text.find(' '), text.size());
    svg += text_at(left, y, text.substr(0, end),
                   fmt::format("font-size=\"{}\" {}", font_size, attributes));
    text.remove_prefix(std::min(end + 1, text.size()));
    y += font_size + 5;
  }
  return svg;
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
  std::string svg(double& y) const {
    std::string svg;
    for (std::size_t index = 0; index < ys_.size(); ++index) {
      const Panel& panel = plot_.panels[index];
      const std::size_t column = index % columns_;
      const Frame frame{x_,
                        ys_[index],
                        left() + offset_of(column),
                        y + (panel.title.empty() ? -6 : 14),
                        frame_width_,
                        slant_height()};
      svg += panel_svg(plot_, panel, frame, column == 0);
      const bool ends_row = column + 1 == columns_ || index + 1 == ys_.size();
      if (ends_row) y = frame.bottom() + frame.slant_height + 62;
    }
    return svg;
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
  std::string body = paragraph_svg(plot.title, left, width, y, 15, R"(font-weight="bold")");
  y += 4;
  body += legend_svg(plot.legend, left, left + width, y);
  body += panels.svg(y);
  body += paragraph_svg(plot.caption, left, width, y, 10.5, R"(fill="#555")");
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" "
      "viewBox=\"0 0 {0:.0f} {1:.0f}\" font-family=\"Helvetica, Arial, sans-serif\" "
      "font-size=\"12\" fill=\"#111\">\n<title>{2}</title>\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{3}</svg>\n",
      left + width + 1.5 * page_margin, y, escape_markup(plot.title), body);
}

}  // namespace weft::report
