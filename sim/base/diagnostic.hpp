// Making diagnostics, and throwing them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include "base/error.hpp"

namespace weft {

/// The place of `part`, which is a view into the text of `source`.
Span span_of(const Source& source, std::string_view part);

/// "jacobi.w:58"
std::string file_and_line(const Span& span);

/// The stable name of a kind of diagnostic. Always spell it `Code{"some-name"}`: a test finds the
/// codes by that spelling, and fails if no test provokes one.
struct Code {
  std::string_view name;
};

Diagnostic error(Code code, Span span, std::string message);
Diagnostic warning(Code code, Span span, std::string message);
Diagnostic note(Code code, Span span, std::string message);

/// Throws an Error of one diagnostic.
[[noreturn]] void fail(Code code, Span span, std::string message);

// These four make their message as `fmt::format` does.

template <class First, class... Rest>
Diagnostic error(Code code, const Span& span, fmt::format_string<First, Rest...> message,
                 First&& first, Rest&&... rest) {
  return error(code, span,
               fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
}

template <class First, class... Rest>
Diagnostic warning(Code code, const Span& span, fmt::format_string<First, Rest...> message,
                   First&& first, Rest&&... rest) {
  return warning(code, span,
                 fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
}

template <class First, class... Rest>
Diagnostic note(Code code, const Span& span, fmt::format_string<First, Rest...> message,
                First&& first, Rest&&... rest) {
  return note(code, span,
              fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
}

template <class First, class... Rest>
[[noreturn]] void fail(Code code, const Span& span, fmt::format_string<First, Rest...> message,
                       First&& first, Rest&&... rest) {
  fail(code, span, fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
}

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest_name(std::string_view name,
                                        std::span<const std::string> candidates);

/// "; did you mean `x`?", or nothing. For the end of a message.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

}  // namespace weft
