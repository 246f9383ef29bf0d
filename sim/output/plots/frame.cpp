#include "output/plots/frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "output/pictures/svg.hpp"
#include "output/text.hpp"

namespace weft::output {
namespace {

constexpr double label_offset = 6;  ///< From the frame.
constexpr double label_gap = 4;     ///< Between two that stand level.
constexpr double power_type = 8;
constexpr double slant = 0.71;  ///< The sine and cosine of 45 degrees.

using Ticks = std::vector<const Tick*>;
/// What a tick's label takes along its axis.
using LabelExtent = std::function<double(const Tick&)>;

double label_width(const Tick& tick) {
  return svg::text_width(tick.label, small_type) + svg::text_width(tick.power, power_type);
}
double level_extent(const Tick& tick) { return label_width(tick) + label_gap; }

double widest_label(const Ruler& ruler) {
  double widest = 0;
  for (const Tick& tick : ruler.ticks()) widest = std::max(widest, label_width(tick));
  return widest;
}

Ticks with_labels(const Ruler& ruler) {
  Ticks ticks;
  for (const Tick& tick : ruler.ticks()) {
    if (!tick.label.empty()) ticks.push_back(&tick);
  }
  return ticks;
}

bool stand_apart(const Ticks& ticks, const Ruler& ruler, double length, const LabelExtent& extent) {
  return std::ranges::adjacent_find(ticks, [&](const Tick* one, const Tick* next) {
           return std::abs(ruler.share(next->value) - ruler.share(one->value)) * length <
                  (extent(*one) + extent(*next)) / 2;
         }) == ticks.end();
}

/// Spare labels go first. Then every second is kept, or every third, so that the rest stay even.
Ticks thinned(const Ruler& ruler, double length, const LabelExtent& extent) {
  Ticks all = with_labels(ruler);
  const auto needed = std::ranges::count(all, false, &Tick::spare);
  if (needed >= 2 && !stand_apart(all, ruler, length, extent))
    std::erase_if(all, [](const Tick* tick) { return tick->spare; });
  for (std::size_t stride = 1;; ++stride) {
    Ticks kept;
    for (std::size_t index = 0; index < all.size(); index += stride) kept.push_back(all[index]);
    if (stand_apart(kept, ruler, length, extent)) return kept;
  }
}

bool slants(const Ruler& x, double width) {
  return x.of_names() && !stand_apart(with_labels(x), x, width, level_extent);
}

Ticks labelled_across(const Ruler& x, double width) {
  if (!slants(x, width)) return thinned(x, width, level_extent);
  return thinned(x, width, [](const Tick&) { return slanted_label_room; });
}

Ticks labelled_up(const Frame& frame) {
  const double spacing = frame.y.of_names() ? 1 : 1.5;
  return thinned(frame.y, frame.height, [&](const Tick&) { return spacing * small_type; });
}

std::string rule(double x, double y, char direction, double length) {
  return fmt::format("M{:.1f} {:.1f}{}{:.1f}", x, y, direction, length);
}

std::string rules_svg(std::string_view path, std::string_view ink) {
  if (path.empty()) return "";
  return svg::element("path",
                      {{"d", path}, {"fill", "none"}, {"stroke", ink}, {"stroke-width", 0.75}});
}

std::string label_svg(double x, double y, const Tick& tick, std::string_view anchor) {
  std::string words = escape_markup(tick.label);
  if (!tick.power.empty()) {
    words += svg::element("tspan", {{"dy", -4}, {"font-size", power_type}}, tick.power);
    words.pop_back();  // The line's end would show as a space.
  }
  return svg::element("text", {{"x", x}, {"y", y}, {"text-anchor", anchor}}, words);
}

std::string x_label_svg(const Frame& frame, const Tick& tick, bool slanted) {
  const double at = frame.across(tick.value);
  if (!slanted)
    return label_svg(at, frame.bottom() + label_offset + 0.8 * small_type, tick, "middle");
  const std::string place = svg::translate(at + 3, frame.bottom() + label_offset + 4);
  return svg::text(0, 0, tick.label,
                   {{"text-anchor", "end"}, {"transform", place + " rotate(-45)"}});
}

}  // namespace

double y_labels_width(const Ruler& y) { return widest_label(y) + label_offset; }

double x_labels_height(const Ruler& x, double width) {
  if (with_labels(x).empty()) return 0;
  return label_offset + (slants(x, width) ? slant * (widest_label(x) + small_type) : small_type);
}

double x_labels_overhang_left(const Ruler& x, double width) {
  const double reach = slants(x, width) ? slant : 0.5;
  double overhang = 0;
  for (const Tick* tick : labelled_across(x, width))
    overhang = std::max(overhang, reach * label_width(*tick) - x.share(tick->value) * width);
  return overhang;
}

double x_labels_overhang_right(const Ruler& x, double width) {
  if (slants(x, width)) return 0;
  double overhang = 0;
  for (const Tick* tick : labelled_across(x, width))
    overhang = std::max(overhang, label_width(*tick) / 2 - (1 - x.share(tick->value)) * width);
  return overhang;
}

std::string grid_svg(const Frame& frame) {
  std::string path;
  for (const Tick* tick : labelled_across(frame.x, frame.width))
    path += rule(frame.across(tick->value), frame.top, 'v', frame.height);
  for (const Tick* tick : labelled_up(frame))
    path += rule(frame.left, frame.down(tick->value), 'h', frame.width);
  return rules_svg(path, "#e2e2e2");
}

std::string axes_svg(const Frame& frame, bool with_y_labels) {
  std::string path = rule(frame.left, frame.top, 'h', frame.width) +
                     fmt::format("v{:.1f}H{:.1f}z", frame.height, frame.left);
  for (const Tick& tick : frame.x.ticks()) {
    if (!frame.x.of_names()) path += rule(frame.across(tick.value), frame.bottom(), 'v', 2);
  }
  for (const Tick& tick : frame.y.ticks()) {
    if (!frame.y.of_names()) path += rule(frame.left, frame.down(tick.value), 'h', -2);
  }
  std::string labels;
  const bool slanted = slants(frame.x, frame.width);
  for (const Tick* tick : labelled_across(frame.x, frame.width)) {
    path += rule(frame.across(tick->value), frame.bottom(), 'v', 4);
    labels += x_label_svg(frame, *tick, slanted);
  }
  for (const Tick* tick : labelled_up(frame)) {
    const double at = frame.down(tick->value);
    path += rule(frame.left, at, 'h', -4);
    if (!with_y_labels) continue;
    labels += label_svg(frame.left - label_offset, at + 0.35 * small_type, *tick, "end");
  }
  return rules_svg(path, "#333") + svg::element("g", {{"font-size", small_type}}, labels);
}

std::string upper_axis_svg(const Frame& frame, const Ruler& ruler) {
  std::string path;
  std::string labels;
  for (const Tick* tick : labelled_across(ruler, frame.width)) {
    const double at = frame.left + ruler.share(tick->value) * frame.width;
    path += rule(at, frame.top, 'v', -4);
    labels += label_svg(at, frame.top - label_offset, *tick, "middle");
  }
  return rules_svg(path, "#333") + svg::element("g", {{"font-size", small_type}}, labels) +
         svg::text(frame.left + frame.width / 2,
                   frame.top - upper_axis_height + 0.8 * ordinary_type, ruler.title(),
                   {{"text-anchor", "middle"}});
}

}  // namespace weft::output
