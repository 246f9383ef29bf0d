// What keeps a mistaken layout from exhausting the host. Each limit is well above what a layout of
// a whole wafer needs. Those that hold for any language are in link/limits.hpp.
#pragma once

#include <cstdint>

namespace weft::paint {

/// Expressions inside one another, in the text.
inline constexpr int max_nesting = 256;
inline constexpr int max_include_depth = 32;
/// Calls in progress: enough to recurse once for each row of a wafer.
inline constexpr int max_call_depth = 2048;
/// Expressions in progress, in all those calls together. It bounds the host's stack.
inline constexpr int max_evaluation_depth = 10'000;
/// Passes of one `for`.
inline constexpr std::int64_t max_passes = 4'000'000;
/// Lines that `print` keeps, and the characters of each.
inline constexpr int max_prints = 1000;
inline constexpr int max_print_length = 10'000;
/// Expressions evaluated.
inline constexpr std::int64_t max_evaluation_steps = 200'000'000;

}  // namespace weft::paint
