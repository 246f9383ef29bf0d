#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "commands/check/check.hpp"
#include "output/pictures/svg.hpp"

namespace weft::commands {
namespace {

constexpr int tile_pixels = 36;  // Pixels, as are the next three.
constexpr int margin = 36;
constexpr int page_width = 1100;
constexpr int legend_width = 800;
constexpr std::size_t most_lines = 14;  ///< Rows or columns of one panel.
constexpr int gap = -1;                 ///< Stands for lines that are left out.

constexpr std::string_view style = R"(
text{font:11px sans-serif;fill:#555;text-anchor:middle}
.title,.legend{text-anchor:start;font-size:13px}.title{font-weight:bold;fill:currentColor}
.tile{fill:#fff;stroke:#ccc}.code{fill:#eee;stroke:#ccc}
path{fill:none;stroke:currentColor;stroke-width:1.8;stroke-linecap:round}
.later{stroke-dasharray:2 3;opacity:.7}.head,.to-core{fill:currentColor;stroke:none}
.from-core{fill:none;stroke:currentColor;stroke-width:1.5}
)";

constexpr std::string_view legend =
    "○ from the core · ● to the core · × swapped from the partner color · dashed: another switch "
    "position · grey: has code";
constexpr std::string_view compass_legend =
    "○ from RAMP · ● to RAMP · × swapped from the partner color · dashed: another switch position "
    "· grey: has code";

/// The lines to draw of `count`; `differs(n)` says whether line n is unlike the one before it.
template <class Differs>
std::vector<int> choose_lines(int count, Differs differs) {
  std::vector<int> kept;
  for (int line = 0; line < count; ++line) {
    const bool all = static_cast<std::size_t>(count) <= most_lines;
    if (all || line == 0 || line == count - 1 || differs(line) || differs(line + 1)) {
      kept.push_back(line);
    }
  }
  if (kept.size() > most_lines)
    kept.erase(kept.begin() + most_lines / 2, kept.end() - most_lines / 2);
  std::vector<int> lines;
  for (const int line : kept) {
    if (!lines.empty() && line != lines.back() + 1) lines.push_back(gap);
    lines.push_back(line);
  }
  return lines;
}

/// A line from the middle of a tile to one of its sides, with an arrowhead if it leads out.
std::string arm(Port link, bool leads_out, std::string_view line_class) {
  constexpr std::array degrees{180, 0, 270, 90};  // y grows downward in a picture.
  std::string drawn = svg::element(
      "path", {{"class", line_class},
               {"d", fmt::format("M0 0h{}", leads_out ? tile_pixels / 2 - 4 : tile_pixels / 2)}});
  if (leads_out) drawn += svg::element("path", {{"class", "head"}, {"d", "M18 0l-7 -4v8z"}});
  return svg::element("g", {{"transform", fmt::format("rotate({})", degrees.at(number(link)))}},
                      drawn);
}

std::string glyph(const Image& image, const Route& route) {
  std::string drawn = svg::tooltip(route_text(image, route));
  for (int position = 0; const Rule& rule : route.positions) {
    const std::string_view line_class = position++ == route.start ? "now" : "later";
    for (const Port link : link_ports) {
      const bool is_mirrored = image.by_compass && (link == Port::up || link == Port::down);
      const Port side = is_mirrored ? opposite(link) : link;
      if (rule.inputs.has(link)) drawn += arm(side, false, line_class);
      if (rule.outputs.has(link)) drawn += arm(side, true, line_class);
    }
    if (rule.inputs.has(Port::core))
      drawn += svg::element("circle", {{"class", "from-core"}, {"r", 6}});
    if (rule.outputs.has(Port::core))
      drawn += svg::element("circle", {{"class", "to-core"}, {"r", 4}});
    if (rule.swap && !rule.inputs.empty()) drawn += svg::text(-10, -6, "×");
  }
  return drawn;
}

class Picture {
 public:
  explicit Picture(const Image& image) : image_(image) {
    const Grid<std::uint32_t>& kinds = image.kind_of;
    columns_ = choose_lines(kinds.width, [&](int x) {
      for (int y = 0; y < kinds.height; ++y) {
        if (kinds[{x, y}] != kinds[{x - 1, y}]) return true;
      }
      return false;
    });
    rows_ = choose_lines(kinds.height, [&](int y) {
      const std::uint32_t* row = &kinds[{0, y}];
      return !std::equal(row, row + kinds.width, row - kinds.width);
    });
    if (!image.by_compass) std::ranges::reverse(rows_);
  }

  std::string draw() && {
    const int width = std::max(static_cast<int>(columns_.size()), 4) * tile_pixels + 2 * margin;
    const int height = static_cast<int>(rows_.size()) * tile_pixels + 2 * margin;
    const int across = std::max(1, page_width / width);
    std::string panels;
    int count = 0;
    for (std::size_t color = 0; color < image_.color_names.size(); ++color) {
      if (image_.color_names[color].empty()) continue;
      const int row = count / across;
      const std::string place =
          svg::translate(count % across * width + margin, row * height + 2 * margin);
      const char* hue = svg::hues.at(color / 2 % svg::hues.size());  // Partners share one.
      panels += svg::element("g", {{"transform", place}, {"color", hue}},
                             panel(static_cast<Color>(color)));
      ++count;
    }
    const std::string shared = svg::element("g", {{"id", "tiles"}}, tiles()) + glyphs_;
    const int panel_rows = (count + across - 1) / across;
    return svg::document(std::max(std::min(count, across) * width, legend_width + margin),
                         panel_rows * height + margin, "Routes",
                         svg::element("style", {}, style) + svg::element("defs", {}, shared) +
                             svg::text(margin, 24, image_.by_compass ? compass_legend : legend,
                                       {{"class", "legend"}}) +
                             panels);
  }

 private:
  /// Calls `visit(pe, x, y)` with the middle of each tile that is shown.
  template <class Visit>
  void for_each_tile(Visit visit) const {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (rows_[row] == gap || columns_[column] == gap) continue;
        visit(Coord{columns_[column], rows_[row]}, middle(column), middle(row));
      }
    }
  }

  static int middle(std::size_t line) {
    return static_cast<int>(line) * tile_pixels + tile_pixels / 2;
  }

  /// The squares and their coordinates, which all panels share.
  std::string tiles() const {
    std::string drawn;
    for_each_tile([&](Coord pe, double x, double y) {
      drawn += svg::element("rect", {{"class", image_.kernel_at(pe) != nullptr ? "code" : "tile"},
                                     {"x", x - 0.5 * tile_pixels},
                                     {"y", y - 0.5 * tile_pixels},
                                     {"width", tile_pixels},
                                     {"height", tile_pixels}});
    });
    const auto label = [&](int line, int x, int y) {
      drawn += svg::text(x, y, line == gap ? "…" : std::to_string(line));
    };
    for (std::size_t row = 0; row < rows_.size(); ++row) label(rows_[row], -16, middle(row) + 4);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      label(columns_[column], middle(column), middle(rows_.size()) - 4);
    }
    return drawn;
  }

  /// Each distinct route is drawn once, and then referred to.
  std::size_t glyph_id(const Route& route) {
    const auto [known, added] = glyph_ids_.try_emplace(to_string(route), glyph_ids_.size());
    if (added)
      glyphs_ +=
          svg::element("g", {{"id", fmt::format("r{}", known->second)}}, glyph(image_, route));
    return known->second;
  }

  std::string panel(Color color) {
    const std::string title =
        image_.by_compass
            ? fmt::format("color {}", number(color))
            : fmt::format("{} ({})", image_.color_names[number(color)], number(color));
    std::string drawn =
        svg::text(0, -10, title, {{"class", "title"}}) + svg::element("use", {{"href", "#tiles"}});
    for_each_tile([&](Coord pe, double x, double y) {
      if (const Route* route = image_.kind_at(pe).route(color)) {
        drawn += svg::element(
            "use", {{"href", fmt::format("#r{}", glyph_id(*route))}, {"x", x}, {"y", y}});
      }
    });
    return drawn;
  }

  const Image& image_;
  std::vector<int> columns_;
  std::vector<int> rows_;  ///< From the top.
  std::map<std::string, std::size_t> glyph_ids_;
  std::string glyphs_;
};

}  // namespace

std::string routes_svg(const Image& image) { return Picture(image).draw(); }

}  // namespace weft::commands
