// From SVG to the other formats of picture_file.hpp.
#pragma once

#include <string>
#include <string_view>

namespace weft::output {

enum class Rendering { pdf, png };

/// Throws Error.
std::string render_svg(std::string_view svg, Rendering format);

}  // namespace weft::output
