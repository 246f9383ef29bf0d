#include "arrays/number_text.hpp"

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/text/read_number.hpp"
#include "base/text/unicode.hpp"

namespace weft {
namespace {

/// Removes a sign from the text, and returns 1 or -1.
double take_sign(std::string_view& text) {
  const CodePoint first = decode_utf8(text);
  if (first.value == '+' || is_minus(first.value)) text.remove_prefix(first.length);
  return is_minus(first.value) ? -1 : 1;
}

std::optional<double> parse_hexadecimal(std::string_view digits) {
  std::uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto read = read_number(digits.data(), end, value, 16);
  if (read.ec != std::errc{} || read.ptr != end) return {};
  return static_cast<double>(value);
}

std::optional<double> parse_decimal(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto read = read_number(text.data(), end, value);
  if (text.empty() || text.front() == '-' || read.ptr != end) return {};
  if (read.ec == std::errc{}) return value;
  const bool underflow =
      text.find("e-") != std::string_view::npos || text.find("E-") != std::string_view::npos;
  return underflow ? std::optional(0.0) : std::nullopt;
}

std::optional<double> parse_magnitude(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) return parse_hexadecimal(text.substr(2));
  if (const auto value = parse_decimal(text)) return value;
  const std::size_t letter = text.find_first_of("eEdD");  // Fortran writes a D.
  if (letter == std::string_view::npos) return {};
  std::string_view exponent = text.substr(letter + 1);
  const char* sign = take_sign(exponent) < 0 ? "e-" : "e+";
  return parse_decimal(std::string(text.substr(0, letter)).append(sign).append(exponent));
}

/// Whether this is digits in threes, such as "12,345,678".
bool is_grouped(std::string_view text, char mark) {
  if (text.find(mark) == std::string_view::npos) return false;
  while (text.size() > 4 && text[text.size() - 4] == mark) {
    if (!is_digits(text.substr(text.size() - 3))) return false;
    text.remove_suffix(4);
  }
  return text.size() <= 3 && is_digits(text) && text.front() != '0';
}

}  // namespace

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<double> parse_number(std::string_view text) {
  const double sign = take_sign(text);
  const auto magnitude = parse_magnitude(text);
  return magnitude ? std::optional(sign * *magnitude) : std::nullopt;
}

std::optional<LocalNumber> parse_local_number(std::string_view text) {
  const double sign = take_sign(text);
  std::string plain(text);
  LocalNumber number;
  if (const std::size_t last = text.find_last_of(".,"); last != std::string_view::npos) {
    const char other = text[last] == '.' ? ',' : '.';
    const bool repeated = text.find(text[last]) != last;
    number.mark = repeated ? other : text[last];
    const char thousands = repeated ? text[last] : other;
    if (text.find(thousands) != std::string_view::npos) {
      if (!is_grouped(text.substr(0, text.find(number.mark)), thousands)) return {};
      if (repeated && text.find(number.mark) != std::string_view::npos) return {};
      std::erase(plain, thousands);
    }
    std::replace(plain.begin(), plain.end(), ',', '.');
    number.ambiguous = is_grouped(text, number.mark);
  }
  const auto magnitude = parse_magnitude(plain);
  if (!magnitude) return {};
  number.value = sign * *magnitude;
  return number;
}

}  // namespace weft
