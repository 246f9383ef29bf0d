#include "output/plots/paragraph.hpp"

#include "base/text/unicode.hpp"
#include "output/pictures/svg.hpp"

namespace weft::output {
namespace {

constexpr double leading = 1.22;  ///< A line's height, in ems.
constexpr double bold_widening = 1.08;

/// The bytes of the first line: at least one character.
std::size_t first_line(std::string_view words, double ems) {
  std::size_t end = 0;
  while (end < words.size()) {
    const auto length = static_cast<std::size_t>(decode_utf8(words, end).length);
    ems -= svg::text_width(words.substr(end, length), 1);
    if (ems < 0 && end > 0) {
      const std::size_t space = words.rfind(' ', end);
      return space != std::string_view::npos && space > 0 ? space : end;
    }
    end += length;
  }
  return end;
}

}  // namespace

Paragraph::Paragraph(std::string_view words, double width, double font_size, bool bold)
    : font_size_(font_size), bold_(bold) {
  while (!words.empty()) {
    const std::size_t end = first_line(words, width / font_size / (bold ? bold_widening : 1));
    lines_.emplace_back(words.substr(0, end));
    words.remove_prefix(end);
    if (words.starts_with(' ')) words.remove_prefix(1);
  }
}

double Paragraph::height() const {
  return leading * font_size_ * static_cast<double>(lines_.size());
}

std::string Paragraph::svg(double x, double top, std::string_view anchor) const {
  std::string drawn;
  double baseline = top + 0.92 * font_size_;
  for (const std::string& line : lines_) {
    drawn += svg::text(
        x, baseline, line,
        {{"font-size", font_size_}, {"font-weight", bold_ ? "bold" : ""}, {"text-anchor", anchor}});
    baseline += leading * font_size_;
  }
  return drawn;
}

}  // namespace weft::output
