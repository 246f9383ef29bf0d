// A piece of the user's text, made fit to show in a message.
#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.hpp"

namespace weft {

/// Two lines: the first line of the span, numbered, and a mark under the span. Of a long line only
/// the part around the span's start is shown.
std::string excerpt(const Span& span);

/// The text in backquotes, cut short if it is long.
std::string backquoted(std::string_view text);

}  // namespace weft
