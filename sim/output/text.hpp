// Numbers and tables for people to read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/counting.hpp"

namespace weft::output {

/// "91 to 100", or "154" where both are the same.
std::string from_to(std::int64_t least, std::int64_t most);
/// "3.52 µs"
std::string duration(double seconds);
/// "3.52 µJ"
std::string energy(double joules);
/// "327 million"
std::string magnitude(double number);

/// A line of source, cut to fit in a table.
std::string shortened(std::string_view source);
/// "12.5%"
std::string percent(std::int64_t part, std::int64_t whole);

using Row = std::vector<std::string>;

/// Columns as wide as their longest cell. `alignment` has a '<' or a '>' for each.
std::string table(std::string_view alignment, const std::vector<Row>& rows);

/// Safe as the text of an XML or HTML element, or within a quoted attribute.
std::string escape_markup(std::string_view text);

}  // namespace weft::output
