// What bounds the work of compiling, so that no source can crash or hang the compiler.
#pragma once

#include <cstdint>

namespace weft::csl {

inline constexpr int max_nesting = 200;  ///< Of the expressions and blocks in a source.
/// Of expressions that are being evaluated, through all compile-time calls and imports.
inline constexpr int max_depth = 1200;
/// Passes of loops and calls at compile time, for one kernel. A layout has more for each PE.
inline constexpr std::int64_t max_steps = 3'000'000;
inline constexpr std::int64_t max_steps_per_pe = 500;
// Making so many elements of an array counts as a step, as does reading so much of a string.
inline constexpr std::int64_t parts_in_a_step = 64;
inline constexpr std::int64_t bytes_in_a_step = 1024;
inline constexpr std::int64_t max_elements = 1 << 22;  ///< Of an array, or bytes of a string.
inline constexpr int max_type_nesting = 64;
inline constexpr int max_instructions = 500'000;
inline constexpr int max_functions = 10'000;  ///< Of one kernel, as it is compiled.
inline constexpr int max_modules = 10'000;    ///< Imports of one kernel.

}  // namespace weft::csl
