#include "output/plots/chart_grid.hpp"

#include <algorithm>

#include "output/pictures/svg.hpp"
#include "output/plots/paragraph.hpp"

namespace weft::output {
namespace {

constexpr double chart_gap = 9;
constexpr double title_gap = 3;  ///< Between a title and what it names.

Paragraph chart_title(const Chart& chart, double width) { return {chart.title, width, small_type}; }

/// It may reach a little beyond the ends of its axis.
Paragraph axis_title(const Ruler& ruler, double length) {
  return {ruler.title(), length + chart_gap, ordinary_type};
}

double with_gap(const Paragraph& title) {
  return title.height() > 0 ? title.height() + title_gap : 0;
}

}  // namespace

ChartGrid::ChartGrid(std::span<const Chart> charts, std::size_t columns, double width,
                     std::optional<double> height)
    : charts_(charts), columns_(columns), frame_(charts.front().natural_size) {
  own_x_titles_ = std::ranges::any_of(
      charts, [&](const Chart& chart) { return chart.x.title() != charts.front().x.title(); });
  // Labels and titles wrap to the frames, which get the room that those leave. Margins only grow,
  // so a few rounds settle both.
  for (int round = 0; round < 4; ++round) {
    fit_across(width);
    fit_down(height);
  }
}

double ChartGrid::height() const {
  return static_cast<double>(rows()) * (above_ + frame_.y + below_ + chart_gap) - chart_gap +
         below_last_;
}

double ChartGrid::comfort() const {
  const PlotPoint least = charts_.front().least_size;
  return std::min(frame_.x / least.x, frame_.y / least.y);
}

bool ChartGrid::has_y_labels(std::size_t index) const {
  return index % columns_ == 0 || charts_[index].y != charts_[index - 1].y;
}

bool ChartGrid::has_y_title(std::size_t index) const {
  return index % columns_ == 0 || charts_[index].y.title() != charts_[index - 1].y.title();
}

void ChartGrid::fit_across(double width) {
  for (std::size_t index = 0; index < charts_.size(); ++index) {
    const Chart& chart = charts_[index];
    const double labels = (has_y_labels(index) ? y_labels_width(chart.y) : 0) +
                          (has_y_title(index) ? with_gap(axis_title(chart.y, y_title_room())) : 0);
    const double before = std::max(labels, x_labels_overhang_left(chart.x, frame_.x));
    after_last_ = std::max(after_last_, x_labels_overhang_right(chart.x, frame_.x));
    if (index % columns_ == 0) {
      y_of_first_ = std::max(y_of_first_, labels);
      before_first_ = std::max(before_first_, before);
    } else {
      y_of_others_ = std::max(y_of_others_, labels);
      const double meeting = x_labels_overhang_left(chart.x, frame_.x) + after_last_;
      before_others_ = std::max(before_others_, std::max(labels, meeting) + chart_gap);
    }
  }
  const auto columns = static_cast<double>(columns_);
  const double room = width - before_first_ - (columns - 1) * before_others_ - after_last_;
  frame_.x = std::max(room / columns, 1.0);
}

void ChartGrid::fit_down(std::optional<double> height) {
  const Chart& first = charts_.front();
  above_ = small_type / 2;  // For the highest label of y.
  below_ = 0;
  for (const Chart& chart : charts_) {
    above_ = std::max(above_, with_gap(chart_title(chart, frame_.x)) + chart.key_height);
    below_ = std::max(below_, x_labels_height(chart.x, frame_.x) +
                                  (own_x_titles_ ? with_gap(axis_title(chart.x, frame_.x)) : 0));
  }
  below_last_ = own_x_titles_ ? 0 : with_gap(axis_title(first.x, frames_width()));
  const double scale = frame_.x / first.natural_size.x;
  frame_.y =
      std::max(first.natural_size.y * (first.keeps_shape ? scale : std::clamp(scale, 0.7, 1.2)),
               first.least_size.y);
  if (height)
    frame_.y = std::max(frame_.y + (*height - this->height()) / static_cast<double>(rows()), 1.0);
}

double ChartGrid::y_title_room() const {
  return above_ + frame_.y + below_ + (rows() == 1 ? below_last_ : 0) - chart_gap;
}

double ChartGrid::frames_width() const {
  return static_cast<double>(columns_) * (frame_.x + before_others_) - before_others_;
}

std::string ChartGrid::chart_svg(std::size_t index, double left, double top) const {
  const Chart& chart = charts_[index];
  const Frame frame{chart.x, chart.y, left, top, frame_.x, frame_.y};
  const double middle = left + frame.width / 2;
  const Paragraph title = chart_title(chart, frame.width);
  std::string drawn = chart.marks(frame) + axes_svg(frame, has_y_labels(index)) +
                      title.svg(middle, top - with_gap(title) - chart.key_height, "middle");
  if (own_x_titles_) {
    const double under = frame.bottom() + x_labels_height(chart.x, frame.width) + title_gap;
    drawn += axis_title(chart.x, frame.width).svg(middle, under, "middle");
  }
  if (!has_y_title(index)) return drawn;
  const double edge = left - (index % columns_ == 0 ? y_of_first_ : y_of_others_);
  // One that is longer than its axis is centred on all the room that it has.
  const bool is_long =
      svg::text_width(chart.y.title(), ordinary_type) > frame.height + 2 * std::min(above_, below_);
  const double level =
      is_long ? top - above_ + (y_title_room() + chart_gap) / 2 : top + frame.height / 2;
  return drawn + svg::element("g", {{"transform", "rotate(-90)"}},
                              axis_title(chart.y, y_title_room()).svg(-level, edge, "middle"));
}

std::string ChartGrid::svg(double left, double top) const {
  std::string drawn;
  for (std::size_t index = 0; index < charts_.size(); ++index) {
    const std::size_t row = index / columns_;
    drawn += chart_svg(
        index,
        left + before_first_ + static_cast<double>(index % columns_) * (frame_.x + before_others_),
        top + above_ + static_cast<double>(row) * (above_ + frame_.y + below_ + chart_gap));
  }
  if (below_last_ == 0) return drawn;
  return drawn + axis_title(charts_.front().x, frames_width())
                     .svg(left + before_first_ + frames_width() / 2,
                          top + height() - below_last_ + title_gap, "middle");
}

}  // namespace weft::output
