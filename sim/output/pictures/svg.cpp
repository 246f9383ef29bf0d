#include "output/pictures/svg.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text/unicode.hpp"
#include "output/text.hpp"

namespace weft::output::svg {

Attribute::Attribute(std::string_view key, std::string_view text)
    : markup(text.empty() ? "" : fmt::format(R"( {}="{}")", key, escape_markup(text))) {}

Attribute::Attribute(std::string_view key, double number)
    : Attribute(key, fmt::format("{}", std::round(100 * number) / 100)) {}

std::string element(std::string_view name, const Attributes& attributes, std::string_view content) {
  std::string start = fmt::format("<{}", name);
  for (const Attribute& attribute : attributes) start += attribute.markup;
  return content.empty() ? start + "/>\n" : fmt::format("{}>{}</{}>\n", start, content, name);
}

std::string text(double x, double y, std::string_view words, Attributes attributes) {
  attributes.insert(attributes.begin(), {{"x", x}, {"y", y}});
  return element("text", attributes, escape_markup(words));
}

std::string tooltip(std::string_view words) { return element("title", {}, escape_markup(words)); }

std::string translate(double x, double y) { return fmt::format("translate({:.1f} {:.1f})", x, y); }

double text_width(std::string_view words, double font_size) {
  // Helvetica's characters, in classes by their width in ems. Arial and Liberation Sans match it.
  constexpr std::array<std::pair<std::string_view, double>, 6> classes{
      {{" !',./:;I[\\]fijlt|", 0.28},
       {"\"()*-`r{}", 0.35},
       {"Jcksvxyz", 0.5},
       {"&ABEFKPSTVXYZ", 0.67},
       {"CDGHNOQRUw", 0.75},
       {"%@MWm", 0.9}}};
  constexpr char32_t first_square = 0x2190;  // Arrows, signs and East Asian scripts.
  double ems = 0;
  for (std::size_t offset = 0; offset < words.size();) {
    const CodePoint character = decode_utf8(words, offset);
    double width = character.value >= first_square ? 1 : character.length > 1 ? 0.62 : 0.56;
    for (const auto& [members, theirs] : classes) {
      if (members.find(words[offset]) != std::string_view::npos) width = theirs;
    }
    ems += width;
    offset += character.length;
  }
  return ems * font_size;
}

std::string document(double width, double height, std::string_view title, std::string_view content,
                     double points) {
  const std::string paper =
      element("rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "#fff"}});
  return element("svg",
                 {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"width", fmt::format("{:.2f}pt", width * points)},
                  {"height", fmt::format("{:.2f}pt", height * points)},
                  {"viewBox", fmt::format("0 0 {:.2f} {:.2f}", width, height)},
                  {"font-family", "Helvetica, Arial, Liberation Sans, sans-serif"},
                  {"font-size", 12},
                  {"fill", "#111"}},
                 fmt::format("\n{}{}{}", tooltip(title), paper, content));
}

}  // namespace weft::output::svg
