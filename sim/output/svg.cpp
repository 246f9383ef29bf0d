#include "output/svg.hpp"

#include <fmt/core.h>

#include <cmath>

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

std::string document(double width, double height, std::string_view title,
                     std::string_view content) {
  const std::string paper =
      element("rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "#fff"}});
  return element("svg",
                 {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"width", fmt::format("{:.0f}", width)},
                  {"height", fmt::format("{:.0f}", height)},
                  {"viewBox", fmt::format("0 0 {:.0f} {:.0f}", width, height)},
                  {"font-family", "Helvetica, Arial, sans-serif"},
                  {"font-size", 12},
                  {"fill", "#111"}},
                 fmt::format("\n{}{}{}", tooltip(title), paper, content));
}

}  // namespace weft::output::svg
