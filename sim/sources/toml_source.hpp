// Sources that are TOML: machine profiles and experiments. Include it from .cpp files only, since
// toml++ is slow to compile.
#pragma once

#include <toml++/toml.h>

#include "base/diagnostic.hpp"

namespace weft {

/// The most parts of a dotted key. toml++ recurses on each, with no limit of its own.
inline constexpr int max_toml_key_parts = 32;

/// Non-breaking spaces, curly quotes and minus signs count as the plain ones, except within a
/// string. Throws Error at the first mistake.
toml::table parse_toml(const Source& source);

/// The place of a node or a key that parse_toml() read: `span_of(source, node.source())`.
Span span_of(const Source& source, const toml::source_region& region);

}  // namespace weft
