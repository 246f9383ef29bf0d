#include "languages/tungsten/parse/ast.hpp"

#include <fmt/core.h>

#include <array>

namespace weft::compiler::ast {
namespace {

/// In the order of Type.
constexpr std::array<std::string_view, 6> type_names{"sp", "xp", "u16", "i32", "u32", "wv"};

}  // namespace

std::optional<Type> builtin_type(std::string_view word) {
  for (std::size_t i = 0; i < type_names.size(); ++i) {
    if (type_names[i] == word) return static_cast<Type>(i);
  }
  return std::nullopt;
}

std::string_view type_name(Type type) { return type_names[static_cast<std::size_t>(type)]; }

void refuse_unsupported(std::string_view word, const Span& span) {
  for (const std::string_view feature : {"iterator", "stream", "filter"}) {
    if (word == feature)
      fail(Code{"unsupported"}, span, fmt::format("`{}` is not supported", word));
  }
  for (const std::string_view half : {"hp", "half", "f16", "fp16", "bf16", "cb16"}) {
    if (word != half) continue;
    fail(Code{"unsupported"}, span,
         fmt::format("16-bit floats (`{}`) are not supported; use `sp`", word));
  }
}

}  // namespace weft::compiler::ast
