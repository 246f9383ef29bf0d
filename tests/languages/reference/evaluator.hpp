// A second opinion on what a kernel means. It walks the syntax tree as docs/kernel-language.md
// says, and shares only the parser with the compiler. It knows what one thread can do with memory:
// numbers, arrays, ranges, `if`, functions, iterators, streams and one FIFO, which never waits.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "languages/tungsten/parse/ast.hpp"

namespace weft::reference {

/// The words of each file-level variable.
using Variables = std::map<std::string, std::vector<std::uint16_t>>;

/// Runs a valid program to its end. Throws Faulted or Unspecified.
Variables evaluate(const tungsten::ast::Program& program);

}  // namespace weft::reference
