// std::from_chars, also where the standard library has it only for integers.
#pragma once

#include <charconv>
#include <concepts>

namespace weft {

std::from_chars_result read_number(const char* first, const char* last, double& value);

std::from_chars_result read_number(const char* first, const char* last, std::integral auto& value,
                                   int base = 10) {
  return std::from_chars(first, last, value, base);
}

}  // namespace weft
