// Numbers as people and their programs spell them.
#pragma once

#include <optional>
#include <string_view>

namespace weft {

/// "-2.5e3", "+1", "1.5D+02", "0x10", "nan" or "inf"; nothing if it is no number that an f64 holds.
std::optional<double> parse_number(std::string_view text);

/// A number from a table, where the decimal mark depends on the writer's country.
struct LocalNumber {
  double value = 0;
  char mark = 0;  ///< What was taken as the decimal mark: '.', ',', or 0 if nothing shows it.
  /// True of "1,234" and "1.234": in another country, that mark separates thousands.
  bool ambiguous = false;
};

/// Also "0,5", and thousands where the number itself shows which mark is which: "1.234,5".
std::optional<LocalNumber> parse_local_number(std::string_view text);

bool is_digits(std::string_view text);

}  // namespace weft
