#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/unicode.hpp"

namespace weft::output {
namespace {

/// Three digits of the number in the first unit that keeps it under 1,000. Each unit is a thousand
/// times the one before.
std::string scaled(double number, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; number >= 999.5 && unit + 1 != units.end(); ++unit) number /= 1000;
  return number >= 999.5 ? fmt::format("{:.0f}{}", number, *unit)
                         : fmt::format("{:.3g}{}", number, *unit);
}

}  // namespace

std::string from_to(std::int64_t least, std::int64_t most) {
  return least == most ? grouped(least) : grouped(least) + " to " + grouped(most);
}

std::string duration(double seconds) { return scaled(seconds * 1e9, {" ns", " µs", " ms", " s"}); }

std::string energy(double joules) {
  return scaled(joules * 1e12, {" pJ", " nJ", " µJ", " mJ", " J"});
}

std::string magnitude(double number) {
  return scaled(number, {"", " thousand", " million", " billion", " trillion"});
}

std::string shortened(std::string_view source) {
  constexpr int source_width = 44;
  std::string shown;
  for (int characters = 0; const char byte : source) {
    if ((byte & 0xc0) != 0x80 && ++characters > source_width) return shown + "…";
    shown += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
  }
  return shown;
}

std::string percent(std::int64_t part, std::int64_t whole) {
  const double share = whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
  return fmt::format("{:.1f}%", 100 * share);
}

std::string table(std::string_view alignment, const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], count_characters(printable_line(row[column])));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = printable_line(row[column]);
      const std::string padding(widths[column] - count_characters(cell), ' ');
      line += "  " + (alignment[column] == '<' ? cell + padding : padding + cell);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string escape_markup(std::string_view text) {
  std::string safe;
  for (const char character : printable(text)) {
    switch (character) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      default: safe += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
    }
  }
  return safe;
}

}  // namespace weft::output
