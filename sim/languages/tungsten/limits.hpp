// Limits that keep the compiler's stack and time bounded. Each lies far above real use.
#pragma once

#include <memory>

#include "base/diagnostic.hpp"

namespace weft::tungsten {

/// Words, numbers and symbols in one file.
inline constexpr int max_tokens = 1'000'000;
/// Statements, brackets and imports inside one another, as written.
inline constexpr int max_nesting = 256;
/// Operators on the longest path through one expression: `a + b + c` has two.
inline constexpr int max_expression_depth = 512;
/// Statements and expressions inside one another, once calls are expanded.
inline constexpr int max_expanded_depth = 1024;
/// Statements and expressions in all, once calls are expanded.
inline constexpr int max_expanded_size = 400'000;
/// Statements that are run to work out one constant.
inline constexpr int max_constant_steps = 1'000'000;
inline constexpr int max_dimensions = 8;
/// Fields of a struct or union, with those of the records inside it.
inline constexpr int max_record_members = 4096;

/// Counts one level of nesting for as long as it lives.
class Nesting {
 public:
  Nesting(int& depth, int limit, const Span& span) {
    if (depth >= limit) fail(Code{"too-deep"}, span, "this is nested more than {} deep", limit);
    depth_.reset(&++depth);
  }

 private:
  struct Leave {
    void operator()(int* depth) const { --*depth; }
  };
  std::unique_ptr<int, Leave> depth_;
};

}  // namespace weft::tungsten
