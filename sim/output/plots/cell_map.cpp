#include "output/plots/cell_map.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "output/pictures/svg.hpp"

namespace weft::output {
namespace {

constexpr double marker_room = 10;  ///< What a marker of full size takes, each way.
constexpr PlotPoint natural_cell{44, 27};
constexpr PlotPoint least_cell{7, 7};

Ruler ruler_of(const MapSide& side) {
  Axis axis{.title = side.title, .names = true};
  for (const std::string& label : side.labels)
    axis.ticks.push_back({static_cast<double>(axis.ticks.size()), label});
  return {axis, {}};
}

/// The most that any cell's note takes.
struct NoteWidths {
  double alone = 0;
  double with_markers = 0;
};

/// How the cells of a map are drawn, all alike, at the size that its frames have been given.
class CellPainter {
 public:
  CellPainter(const Frame& frame, NoteWidths widest, bool with_notes)
      : frame_(frame),
        size_{frame.across(1) - frame.across(0), frame.down(0) - frame.down(1)},
        notes_under_(with_notes && size_.y >= marker_room + fine_type + 2 &&
                     size_.x >= widest.alone + 2),
        notes_beside_(with_notes && !notes_under_ && size_.y >= fine_type + 1 &&
                      size_.x >= widest.with_markers + 4) {}

  bool shows_notes() const { return notes_under_ || notes_beside_; }

  std::string svg(const MapCell& cell) const {
    const PlotPoint middle{frame_.across(static_cast<double>(cell.column)),
                           frame_.down(static_cast<double>(cell.row))};
    const PlotPoint corner{middle.x - size_.x / 2, middle.y - size_.y / 2};
    std::string drawn = svg::tooltip(cell.tooltip) + stripes_svg(cell, corner);
    if (cell.hatched) drawn += hatching_svg(corner);
    if (cell.flagged) {
      const double side = std::min({6.0, size_.x / 3, size_.y / 3});
      drawn += svg::element("path", {{"d", fmt::format("M{0:.1f} {1:.1f}h-{2:.1f}l{2:.1f} {2:.1f}z",
                                                       corner.x + size_.x, corner.y, side)}});
    }
    drawn += box(corner, size_.x, {{"fill", "none"}, {"stroke", "#555"}, {"stroke-width", 0.4}});
    return svg::element("g", {}, drawn + contents_svg(cell, middle));
  }

 private:
  std::string box(PlotPoint corner, double width, svg::Attributes look) const {
    look.insert(look.begin(),
                {{"x", corner.x}, {"y", corner.y}, {"width", width}, {"height", size_.y}});
    return svg::element("rect", look);
  }

  std::string stripes_svg(const MapCell& cell, PlotPoint corner) const {
    std::string drawn;
    for (const std::size_t style : cell.styles) {
      const double width = size_.x / static_cast<double>(cell.styles.size());
      drawn += box(corner, width, {{"fill", tint_of(style)}});
      corner.x += width;
    }
    return drawn;
  }

  /// Lines that rise at 45 degrees, each cut where it meets the cell's edges.
  std::string hatching_svg(PlotPoint corner) const {
    constexpr double spacing = 6;
    std::string path;
    for (int line = 1; line * spacing < size_.x + size_.y; ++line) {
      const double reach = line * spacing;
      const double start = std::max(0.0, reach - size_.y);
      path += fmt::format("M{0:.1f} {1:.1f}l{2:.1f}-{2:.1f}", corner.x + start,
                          corner.y + reach - start, std::min(reach, size_.x) - start);
    }
    return svg::element(
        "path", {{"d", path}, {"stroke", "#000"}, {"stroke-opacity", 0.27}, {"stroke-width", 0.6}});
  }

  static std::string note_svg(PlotPoint middle, std::string_view words) {
    return svg::text(middle.x, middle.y + 0.35 * fine_type, words,
                     {{"font-size", fine_type}, {"text-anchor", "middle"}});
  }

  std::string contents_svg(const MapCell& cell, PlotPoint middle) const {
    if (cell.styles.empty()) return note_svg(middle, "–");
    const auto count = static_cast<double>(cell.styles.size());
    double step = size_.x / count;  // Each marker is in the middle of its stripe.
    std::string drawn;
    if (notes_under_ && !cell.note.empty()) {
      drawn = note_svg({middle.x, middle.y + marker_room / 2}, cell.note);
      middle.y -= fine_type / 2 + 0.5;
    } else if (notes_beside_ && !cell.note.empty()) {
      const double width = svg::text_width(cell.note, fine_type);
      step = marker_room;
      drawn = note_svg({middle.x + count * step / 2 + 0.5, middle.y}, cell.note);
      middle.x -= width / 2 + 0.5;
    }
    const double scale = std::min({1.0, step / marker_room, size_.y / (marker_room + 2)});
    middle.x -= (count - 1) * step / 2;
    for (const std::size_t style : cell.styles) {
      drawn += marker_svg({.style = style, .marker = Marker::outlined}, middle, scale);
      middle.x += step;
    }
    return drawn;
  }

  const Frame& frame_;
  PlotPoint size_;
  bool notes_under_;  ///< The markers.
  bool notes_beside_;
};

NoteWidths note_widths(const CellMap& map) {
  NoteWidths widest;
  for (const MapPanel& panel : map.panels) {
    for (const MapCell& cell : panel.cells) {
      if (cell.note.empty()) continue;
      const double note = svg::text_width(cell.note, fine_type);
      widest.alone = std::max(widest.alone, note);
      widest.with_markers = std::max(widest.with_markers,
                                     note + marker_room * static_cast<double>(cell.styles.size()));
    }
  }
  return widest;
}

/// Clears `with_notes` if they turn out to have no room.
Drawing draw_cells(const CellMap& map, const Page& page, bool& with_notes) {
  const auto columns = static_cast<double>(map.x.labels.size());
  const auto rows = static_cast<double>(map.y.labels.size());
  const NoteWidths widths = note_widths(map);
  std::vector<Chart> charts;
  charts.reserve(map.panels.size());
  for (const MapPanel& panel : map.panels) {
    const auto marks = [&](const Frame& frame) {
      const CellPainter painter(frame, widths, with_notes);
      with_notes = painter.shows_notes();
      std::string drawn;
      for (const MapCell& cell : panel.cells) drawn += painter.svg(cell);
      return drawn;
    };
    charts.push_back(
        {panel.title,
         ruler_of(map.x),
         ruler_of(map.y),
         marks,
         {natural_cell.x * columns, natural_cell.y * std::max(rows, rows > 1 ? 3 : 1.0)},
         {std::max(least_cell.x * columns, 60.0), std::max(least_cell.y * rows, 16.0)}});
  }
  return draw_page(page, charts);
}

}  // namespace

LegendEntry map_legend_entry(std::string label, std::size_t style) {
  return {std::move(label), {.style = style, .marker = Marker::outlined}, tint_of(style)};
}

Drawing draw(const CellMap& map) {
  bool with_notes = note_widths(map).alone > 0;
  Page explained = map.page;
  explained.caption = map.notes_meaning + explained.caption;
  Drawing drawing = draw_cells(map, explained, with_notes);
  if (with_notes) return drawing;
  return draw_cells(map, map.page, with_notes);
}

}  // namespace weft::output
