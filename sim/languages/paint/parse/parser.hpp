// From the text of a layout, and of the files that it includes, to a Program.
#pragma once

#include <set>
#include <string>

#include "languages/paint/parse/syntax.hpp"
#include "sources/sources.hpp"

namespace weft::paint {

/// `given` are the names of parameters, which tell the index in `list[X]` from a route. Throws
/// Error.
Program parse_layout(const Source& source, const SourceSearch& search,
                     const std::set<std::string>& given);

/// What the text from a `[` to its closing bracket is.
enum class Brackets : std::uint8_t {
  bindings,  ///< `[N:4]`
  route,     ///< `[L>C]`, `[CXR]`
  range,     ///< `[0, N)`
  list,      ///< Anything else.
};

/// The next token is the `[`. Takes none.
Brackets classify_brackets(const Tokens& tokens);

/// Whether the word is made only of the letters of ports, and `X`.
bool is_route_word(std::string_view word);

/// Reads from after the `[` to after the `]`. Throws Error.
RoutePattern parse_route(Tokens& tokens);

// What the text of a layout shows to be used or wasted, whichever branches a run of it takes.

/// Whether the program mentions `name` at a place where nothing binds it.
bool is_parameter(const Program& program, Spelling name);

/// Warns, once for a line, of statements that only build a region, which nothing then takes.
std::vector<Diagnostic> find_discarded_regions(const Program& program);

/// Warns of `for i in [0, N]`, which is a list of two and looks like a range.
std::vector<Diagnostic> find_closed_ranges(const Program& program);

}  // namespace weft::paint
