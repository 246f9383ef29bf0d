// The functions that every layout may call.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "languages/paint/evaluate/layout.hpp"

namespace weft::paint {

/// A call whose arguments have been evaluated.
struct Call {
  const Expr& expr;
  std::span<const Value> arguments;
  EvaluatedLayout& layout;
  Printout& printout;
};

/// The predefined name by which a terminal means the core's port.
inline constexpr std::string_view core_port = "CENTER";

struct Builtin {
  std::string_view name;
  std::string_view usage;
  std::size_t fewest = 0;  ///< Arguments.
  std::size_t most = 0;
  /// Throws Error. Null for `setif`, whose arguments must not all be evaluated.
  Value (*run)(const Call&) = nullptr;
  /// It puts a mark on its first argument, a region, and does the same wherever that lies.
  bool only_marks = false;
};

std::span<const Builtin> builtins();

/// Throws Error: `call` does not have the number of arguments that `usage` shows.
[[noreturn]] void refuse_argument_count(const Expr& call, std::string_view usage);

}  // namespace weft::paint
