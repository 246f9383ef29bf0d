#include "output/plots/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "output/pictures/svg.hpp"
#include "output/plots/chart_grid.hpp"
#include "output/plots/paragraph.hpp"

namespace weft::output {
namespace {

constexpr double page_margin = 4;
constexpr double block_gap = 4;  ///< Between the title, the legend, the charts and the caption.
constexpr double title_type = 13;

// In points.
constexpr double screen_type = 12;
constexpr double print_type = 8;
constexpr double widest_page = 540;  ///< Wider paper is a slide or a poster, read from further off.

/// Some markup, and how far it reaches down from where it starts.
struct Block {
  std::string svg;
  double height = 0;
};

double sample_width(const LegendEntry& entry) {
  return entry.pen.line != LineStyle::none ? 18 : entry.swatch.empty() ? 9 : 14;
}

std::string sample_svg(const LegendEntry& entry, double left, double middle) {
  const double width = sample_width(entry);
  const std::string patch =
      fmt::format("M{:.1f} {:.1f}h{}v12h-{}z", left, middle - 6, width, width);
  return (entry.swatch.empty() ? ""
                               : svg::element("path", {{"d", patch}, {"fill", entry.swatch}})) +
         line_svg(entry.pen, fmt::format("M{:.1f} {:.1f}h{}", left, middle, width)) +
         marker_svg(entry.pen, {left + width / 2, middle});
}

/// The entries flow in centred lines, of which none is wider than `line_width`.
Block flowed_legend(const std::vector<LegendEntry>& legend, double width, double line_width) {
  constexpr double sample_gap = 3;
  constexpr double entry_gap = 9;
  Block whole;
  Block line;
  double x = 0;
  const auto end_line = [&] {
    const std::string place = svg::translate((width - x + entry_gap) / 2, whole.height);
    whole.svg += svg::element("g", {{"transform", place}}, line.svg);
    whole.height += line.height + 1;
    line = {};
    x = 0;
  };
  for (const LegendEntry& entry : legend) {
    const double indent = sample_width(entry) + sample_gap;
    const double needed = std::min(indent + svg::text_width(entry.label, small_type), width);
    if (x > 0 && x + needed > line_width) end_line();
    const Paragraph label(entry.label, width - indent, small_type);
    line.svg += sample_svg(entry, x, 0.6 * small_type) + label.svg(x + indent, 0, "start");
    line.height = std::max({line.height, label.height(), small_type});
    x += needed + entry_gap;
  }
  if (x > 0) end_line();
  return whole;
}

/// In as few lines as it can be, and those about equally long.
Block legend_block(const std::vector<LegendEntry>& legend, double width) {
  Block best = flowed_legend(legend, width, width);
  for (int twentieths = 19; twentieths >= 10; --twentieths) {
    Block narrower = flowed_legend(legend, width, width * twentieths / 20);
    if (narrower.height > best.height) break;
    best = std::move(narrower);
  }
  return best;
}

std::size_t natural_columns(std::size_t charts) {
  return charts == 4 ? 2 : std::min<std::size_t>(charts, 3);
}

double natural_width(const std::vector<Chart>& charts) {
  constexpr double narrowest = 380;
  constexpr double for_labels = 60;
  const std::size_t columns = natural_columns(charts.size());
  const double each = charts.front().natural_size.x * (columns == 1 ? 1 : 0.8) + for_labels;
  return std::max(narrowest, each * static_cast<double>(columns));
}

/// With a height, the rows and columns that leave the frames most at ease. Without one, as many
/// columns as are natural and have room.
ChartGrid arrange(const std::vector<Chart>& charts, double width, std::optional<double> height) {
  constexpr std::size_t most_columns = 8;
  constexpr double roomy = 1.2;
  std::size_t columns =
      height ? std::min(charts.size(), most_columns) : natural_columns(charts.size());
  ChartGrid best(charts, columns, width, height);
  while (--columns > 0 && (height || best.comfort() < roomy)) {
    const ChartGrid fewer(charts, columns, width, height);
    if (fewer.comfort() > best.comfort()) best = fewer;
  }
  return best;
}

/// A page at one size of type.
class PageLayout {
 public:
  PageLayout(const Page& page, const std::vector<Chart>& charts, double type)
      : page_(page),
        points_(type / ordinary_type),
        width_((page.paper.width ? *page.paper.width / points_ : natural_width(charts)) -
               2 * page_margin),
        title_(page.title, width_, title_type, true),
        legend_(legend_block(page.legend, width_)),
        caption_(page.caption, width_, fine_type),
        charts_(arrange(charts, width_, room_for_charts())) {}

  bool fits() const { return charts_.comfort() >= 1; }

  std::string svg() const {
    const double legend_top = page_margin + spaced(title_.height());
    const double bottom = charts_top() + charts_.height();
    const std::string body =
        title_.svg(page_margin + width_ / 2, page_margin, "middle") +
        svg::element("g", {{"transform", svg::translate(page_margin, legend_top)}}, legend_.svg) +
        charts_.svg(page_margin, charts_top()) +
        svg::element("g", {{"fill", "#555"}},
                     caption_.svg(page_margin, bottom + block_gap, "start"));
    const double height = page_.paper.height ? *page_.paper.height / points_ : bottom + foot();
    return svg::document(width_ + 2 * page_margin, height, page_.title, body, points_);
  }

 private:
  static double spaced(double height) { return height > 0 ? height + block_gap : 0; }
  double charts_top() const {
    return page_margin + spaced(title_.height()) + spaced(legend_.height);
  }
  double foot() const { return spaced(caption_.height()) + page_margin; }
  std::optional<double> room_for_charts() const {
    if (!page_.paper.height) return std::nullopt;
    return *page_.paper.height / points_ - charts_top() - foot();
  }

  const Page& page_;
  double points_;  ///< On paper, of each unit.
  double width_;   ///< Within the margins.
  Paragraph title_;
  Block legend_;
  Paragraph caption_;
  ChartGrid charts_;
};

}  // namespace

Drawing draw_page(const Page& page, const std::vector<Chart>& charts) {
  constexpr double shrinking = 0.95;
  constexpr double smallest_type = 1;
  const std::optional<double> width = page.paper.width;
  const double wanted = page.paper.type.value_or(
      width ? print_type * std::max(1.0, *width / widest_page) : screen_type);
  for (double type = wanted;; type *= shrinking) {
    const PageLayout layout(page, charts, type);
    if (!width || layout.fits() || type < smallest_type) return {layout.svg(), type, type < wanted};
  }
}

}  // namespace weft::output
