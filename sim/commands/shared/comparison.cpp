#include "commands/shared/data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace weft::commands {
namespace {

double largest_magnitude(const Array& array) {
  double largest = 0;
  for (std::size_t index = 0; index < array.size(); ++index) {
    if (std::isfinite(array.at(index))) largest = std::max(largest, std::abs(array.at(index)));
  }
  return largest;
}

bool agree(double actual, double expected, double allowed) {
  return actual == expected || std::abs(actual - expected) <= allowed ||
         (std::isnan(actual) && std::isnan(expected));
}

/// "[2][7]", or nothing for a single number.
std::string subscripts(const Shape& shape, std::size_t index) {
  std::string text;
  for (const std::size_t length : shape | std::views::reverse) {
    text.insert(0, fmt::format("[{}]", index % length));
    index /= length;
  }
  return text;
}

}  // namespace

std::optional<std::string> difference(const Array& actual, const Array& expected,
                                      double tolerance) {
  const double allowed = tolerance * largest_magnitude(expected);
  std::size_t count = 0;
  std::size_t first = 0;
  for (std::size_t index = 0; index < actual.size(); ++index) {
    if (agree(actual.at(index), expected.at(index % expected.size()), allowed)) continue;
    if (count++ == 0) first = index;
  }
  if (count == 0) return std::nullopt;
  return fmt::format("{} is {}, not {} ({} of {} values differ)", subscripts(actual.shape, first),
                     element_text(actual, first), element_text(expected, first % expected.size()),
                     count, actual.size());
}

}  // namespace weft::commands
