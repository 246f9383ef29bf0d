// What a command can be told.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "commands/file_ledger.hpp"

namespace weft::commands {

enum class Takes : std::uint8_t {
  value,
  truth,  ///< A flag. Given alone, its value is `true`.
  pair,   ///< KEY=VALUE
  rest,   ///< An operand: its word, and all that follow, whatever they look like.
};

struct Option {
  /// "--grid" or "-I". A name without a dash is an operand, which is required unless it repeats.
  std::string_view name;
  std::string_view placeholder;  ///< What stands for the value in the help.
  std::string_view help;
  FileUse file = FileUse::none;  ///< Of a pair, it is the VALUE that names the file.
  Takes takes = Takes::value;
  bool repeats = false;      ///< Every value counts, not only the last.
  bool for_one_run = false;  ///< It makes no sense for the many runs of a sweep.
  /// Whether a sweep takes a text for one value, commas and all. If null, it is always a list.
  bool (*is_one_value)(std::string_view) = nullptr;

  bool is_operand() const { return !name.starts_with('-'); }
};
using Options = std::vector<Option>;

constexpr Option flag(std::string_view name, std::string_view help) {
  return {.name = name, .help = help, .takes = Takes::truth};
}

constexpr Option repeated(Option option) {
  option.repeats = true;
  return option;
}

constexpr Option pairs(Option option) {
  option.takes = Takes::pair;
  return repeated(option);
}

Options join(std::initializer_list<Options> groups);

}  // namespace weft::commands
