// The short way to refuse a program, with a message that quotes what was found.
#pragma once

#include <fmt/core.h>

#include <utility>

#include "base/diagnostic.hpp"

namespace weft {

/// Throws an Error whose message is made as by `fmt::format`.
template <class First, class... Rest>
[[noreturn]] void fail(Code code, const Span& span, fmt::format_string<First, Rest...> message,
                       First&& first, Rest&&... rest) {
  fail(code, span, fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
}

}  // namespace weft
