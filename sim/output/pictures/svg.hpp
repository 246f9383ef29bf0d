// The markup of every picture. Text and the values of attributes are escaped here, so that whatever
// a user has named stays text.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace weft::output::svg {

/// Seven of Okabe and Ito's hues and two darker ones, which stay apart for readers with color
/// blindness.
inline constexpr std::array hues{"#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#7a1f1f", "#332288"};

/// One with an empty value is left out.
struct Attribute {
  Attribute(std::string_view key, std::string_view text);
  Attribute(std::string_view key, double number);

  std::string markup;
};
using Attributes = std::vector<Attribute>;

/// `content` is markup.
std::string element(std::string_view name, const Attributes& attributes,
                    std::string_view content = "");

std::string text(double x, double y, std::string_view words, Attributes attributes = {});
/// What a browser shows when the pointer rests on the element that holds it.
std::string tooltip(std::string_view words);
/// A value for `transform`.
std::string translate(double x, double y);

/// About how wide the words are in a document's font, at that size.
double text_width(std::string_view words, double font_size);

/// A whole file, on white. Each unit of its lengths takes `points` on paper; a pixel is 0.75.
std::string document(double width, double height, std::string_view title, std::string_view content,
                     double points = 0.75);

}  // namespace weft::output::svg
