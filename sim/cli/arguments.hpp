// A command's options as they were typed. They are plain text until the command asks for a value,
// so one command can run another with an option changed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "study/extent.hpp"

namespace weft::cli {

/// Each reader throws Error, naming the option, for a value of the wrong form.
struct Arguments {
  /// By the option's name, such as "--grid" or "PROGRAM".
  std::map<std::string, std::vector<std::string>, std::less<>> values;

  bool has(std::string_view name) const { return values.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  /// The last, if the option was given several times.
  std::optional<std::string> text(std::string_view name) const;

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
  std::optional<study::Extent> extent(std::string_view name) const;
  /// Each value, cut at its first `=`; `form` shows the user what is wanted.
  std::vector<std::pair<std::string, std::string>> pairs(std::string_view name,
                                                         std::string_view form) const;
};

/// Throws the Error for a value that an option does not take.
[[noreturn]] void fail_value(std::string_view name, std::string_view value,
                             std::string_view wanted);

}  // namespace weft::cli
