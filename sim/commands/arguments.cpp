#include "commands/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/diagnostic.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/read_number.hpp"
#include "base/text/strings.hpp"
#include "output/text.hpp"

namespace weft::commands {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const char* const last = text.data() + text.size();
  const auto [end, problem] = read_number(text.data(), last, value);
  if (problem != std::errc{} || end != last) return std::nullopt;
  return value;
}

std::optional<std::int64_t> parse_whole(std::string_view text) {
  if (const auto whole = parse<std::int64_t>(text)) return whole;
  // "1.000" may mean a thousand, so only a number with an exponent is taken.
  const std::optional<double> real = parse<double>(text);
  if (!real || text.find_first_of("eE") == std::string_view::npos) return std::nullopt;
  if (*real != std::floor(*real) || std::abs(*real) > 0x1p62) return std::nullopt;
  return static_cast<std::int64_t>(*real);
}

/// Every size is cut here.
std::vector<std::string> split_at_times(std::string_view text) {
  std::vector<std::string> sides{std::string(text)};
  for (const std::string_view sign : times_signs) {
    for (const std::string& part : std::exchange(sides, {})) {
      std::ranges::move(split(part, sign), std::back_inserter(sides));
    }
  }
  return sides;
}

}  // namespace

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (;;) {
    const std::size_t end = text.find(separator);
    parts.emplace_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + separator.size());
  }
}

std::vector<double> sides_of(std::string_view text) {
  std::vector<double> sides;
  for (const std::string& part : split_at_times(text)) {
    const std::optional<double> side = parse<double>(part);
    if (!side || !std::isfinite(*side)) return {};
    sides.push_back(*side);
  }
  if (sides.size() > 1 && std::ranges::min(sides) <= 0) return {};  // 0x10 is no size.
  return sides;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse<std::int64_t>(text);
}

std::pair<std::string, std::string> cut_pair(std::string_view name, const std::string& text,
                                             std::string_view form) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size())
    fail_value(name, text, form);
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::string one_of(std::span<const std::string_view> names) {
  if (names.size() == 1) return std::string(names.front());
  return fmt::format("{} or {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

void fail_value(std::string_view name, std::string_view value, std::string_view wanted) {
  fail(Code{"bad-option"}, {},
       name.starts_with('-') ? fmt::format("{} takes {}, not {}", name, wanted, backquoted(value))
                             : fmt::format("expected {}, not {}", wanted, backquoted(value)));
}

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  const std::vector<std::string> given = all(name);
  return given.empty() ? std::nullopt : std::optional(given.back());
}

bool Arguments::is_on(std::string_view name) const {
  const std::string given = text(name).value_or("false");
  if (given != "true" && given != "false") fail_value(name, given, "no value but true or false");
  return given == "true";
}

std::optional<Data> Arguments::data(std::string_view name) const {
  if (const auto array = arrays.find(name); array != arrays.end()) return array->second;
  const std::optional<std::string> given = text(name);
  return given ? std::optional(parse_data(*given)) : std::nullopt;
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t least,
                                               std::int64_t most) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const std::optional<std::int64_t> value = parse_whole(*given);
  if (!value || *value < least || *value > most) {
    fail_value(name, *given, "a whole number from " + output::from_to(least, most));
  }
  return value;
}

std::size_t Arguments::position(std::string_view name,
                                std::span<const std::string_view> names) const {
  const std::string given = text(name).value_or("");
  const auto found = std::ranges::find(names, given);
  if (found != names.end()) return found - names.begin();
  fail_value(name, given, one_of(names));
}

std::optional<double> Arguments::number(std::string_view name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const std::optional<double> value = parse<double>(*given);
  if (!value || !std::isfinite(*value)) fail_value(name, *given, "a number such as 0.5 or 1e-6");
  return value;
}

std::vector<int> Arguments::dimensions(std::string_view name, std::size_t least, std::size_t most,
                                       std::string_view form) const {
  const std::optional<std::string> given = text(name);
  if (!given) return {};
  std::vector<int> lengths;
  for (const std::string& part : split_at_times(*given)) {
    lengths.push_back(parse<int>(part).value_or(0));
    if (lengths.back() < 1) fail_value(name, *given, form);
  }
  if (lengths.size() < least || lengths.size() > most) fail_value(name, *given, form);
  return lengths;
}

std::optional<Extent> Arguments::extent(std::string_view name) const {
  const std::vector<int> lengths = dimensions(name, 1, 2, "COLUMNSxROWS such as 4x3, each from 1");
  if (lengths.empty()) return std::nullopt;
  return Extent{lengths.front(), lengths.back()};
}

std::optional<Coord> Arguments::pe(std::string_view name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  std::string_view bare = trim(*given);
  if (bare.starts_with('(') && bare.ends_with(')')) bare = bare.substr(1, bare.size() - 2);
  const std::vector<std::string> parts = split(bare, ",");
  const std::optional<std::int64_t> x = parse_integer(parts.front());
  const std::optional<std::int64_t> y = parse_integer(parts.back());
  if (parts.size() != 2 || !x || !y || !std::in_range<int>(*x) || !std::in_range<int>(*y))
    fail_value(name, *given, "a PE, as X,Y");
  return Coord{static_cast<int>(*x), static_cast<int>(*y)};
}

std::vector<std::pair<std::string, std::string>> Arguments::pairs(std::string_view name,
                                                                  std::string_view form) const {
  std::vector<std::pair<std::string, std::string>> found;
  for (const std::string& given : all(name)) found.push_back(cut_pair(name, given, form));
  return found;
}

}  // namespace weft::commands
