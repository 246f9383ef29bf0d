// Where the charts of a page go: in rows, with frames of one size.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "output/plots/page.hpp"

namespace weft::output {

class ChartGrid {
 public:
  /// Without a height, the frames keep their natural shape. There is at least one chart.
  ChartGrid(std::span<const Chart> charts, std::size_t columns, double width,
            std::optional<double> height);

  double height() const;
  /// How many times over a frame has its least size, the way that it is tighter.
  double comfort() const;
  std::string svg(double left, double top) const;

 private:
  std::size_t rows() const { return (charts_.size() + columns_ - 1) / columns_; }
  bool has_y_labels(std::size_t index) const;
  bool has_y_title(std::size_t index) const;
  /// From the left of a row's first frame to the right of its last.
  double frames_width() const;
  double y_title_room() const;
  void fit_across(double width);
  void fit_down(std::optional<double> height);
  std::string chart_svg(std::size_t index, double left, double top) const;

  std::span<const Chart> charts_;
  std::size_t columns_;
  bool own_x_titles_ = false;  ///< Otherwise one serves them all.
  PlotPoint frame_;            ///< Its size.
  // The room round each frame.
  double before_first_ = 0;  ///< To the left of the first in a row.
  double before_others_ = 0;
  double y_of_first_ = 0;  ///< As much of those two as the labels and the title of y take.
  double y_of_others_ = 0;
  double after_last_ = 0;
  double above_ = 0;
  double below_ = 0;       ///< For the labels of x.
  double below_last_ = 0;  ///< For the title of x, under the last row.
};

}  // namespace weft::output
