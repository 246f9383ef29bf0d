// What a command was told. Values are plain text until the command asks for one, so that a sweep
// can run it again with an option changed.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/geometry.hpp"
#include "commands/shared/data.hpp"

namespace weft::commands {

/// The size of a grid of PEs, or of one PE's block of points: columns by rows, as in "4x3".
struct Extent {
  int columns = 0;
  int rows = 0;

  std::int64_t area() const { return std::int64_t{columns} * rows; }
};

/// Each reader throws Error, naming the option, for a value of the wrong form.
struct Arguments {
  /// By the option's name, such as "--grid" or "PROGRAM".
  std::map<std::string, std::vector<std::string>, std::less<>> values;
  /// Arrays that a program has handed over in place of files.
  std::map<std::string, Array, std::less<>> arrays;

  bool has(std::string_view name) const { return values.contains(name) || arrays.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  /// The last, if the option was given several times.
  std::optional<std::string> text(std::string_view name) const;

  /// Whether a flag is set.
  bool is_on(std::string_view name) const;
  /// FILE|NUMBER, or an array.
  std::optional<Data> data(std::string_view name) const;
  /// Also written as "1e6".
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t least,
                                      std::int64_t most) const;
  /// The position of the value among `names`, as a Choice, whose enumerators are in their order.
  template <class Choice>
  std::optional<Choice> choice(std::string_view name,
                               std::span<const std::string_view> names) const {
    return has(name) ? std::optional(static_cast<Choice>(position(name, names))) : std::nullopt;
  }
  std::size_t position(std::string_view name, std::span<const std::string_view> names) const;
  /// Finite.
  std::optional<double> number(std::string_view name) const;
  /// The positive numbers of "4x3x2", "4X3" or "4×3"; `form` shows the user what is wanted.
  std::vector<int> dimensions(std::string_view name, std::size_t least, std::size_t most,
                              std::string_view form) const;
  /// "4x3", or "4" for a square.
  std::optional<Extent> extent(std::string_view name) const;
  /// "1,2", or "(1, 2)" as reports name a PE.
  std::optional<Coord> pe(std::string_view name) const;
  /// Each value, cut at its first `=`; `form` shows the user what is wanted.
  std::vector<std::pair<std::string, std::string>> pairs(std::string_view name,
                                                         std::string_view form) const;
};

/// Cuts at the first `=`. Throws Error.
std::pair<std::string, std::string> cut_pair(std::string_view name, const std::string& text,
                                             std::string_view form);

/// What may stand between the sides of a size.
inline constexpr std::array<std::string_view, 4> times_signs{"x", "X", "×", "*"};

/// The parts between the separators, less their blanks.
std::vector<std::string> split(std::string_view text, std::string_view separator);
/// The numbers of "0.5", "4x3" or "8×8×2"; none for any other text.
std::vector<double> sides_of(std::string_view text);
/// Such as "-12", with any blanks round it.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// "a, b or c"
std::string one_of(std::span<const std::string_view> names);

/// Throws the Error for a value that an option does not take.
[[noreturn]] void fail_value(std::string_view name, std::string_view value,
                             std::string_view wanted);

}  // namespace weft::commands
