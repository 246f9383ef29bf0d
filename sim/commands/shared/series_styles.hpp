// The color and the marker of a series follow from its name, so that it keeps them from one figure
// to the next, whatever other series are there.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace weft::commands {

/// The style, as a Pen takes it, for a value such as "tree", "16" or "8x8".
std::size_t style_of_value(std::string_view value);

/// Those that the user has chosen, by value.
using ChosenStyles = std::map<std::string, std::size_t, std::less<>>;

/// Of two series that would look just the same, the later keeps its color and takes another marker.
std::vector<std::size_t> made_distinct(std::vector<std::size_t> styles);

/// One for each of a figure's series.
std::vector<std::size_t> styles_of(const std::vector<std::string>& values,
                                   const ChosenStyles& chosen);

}  // namespace weft::commands
