// Words broken into lines of a given width.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::output {

class Paragraph {
 public:
  /// Breaks at spaces, and within a word only if that is wider than a line.
  Paragraph(std::string_view words, double width, double font_size, bool bold = false);

  /// 0 if there are no words.
  double height() const;
  /// `anchor` says where `x` is in each line: at its "start" or its "middle".
  std::string svg(double x, double top, std::string_view anchor) const;

 private:
  std::vector<std::string> lines_;
  double font_size_;
  bool bold_;
};

}  // namespace weft::output
