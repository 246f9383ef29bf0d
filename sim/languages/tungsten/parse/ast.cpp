#include "languages/tungsten/parse/ast.hpp"

#include <fmt/core.h>

namespace weft::tungsten::ast {

std::string_view type_name(Type type) {
  switch (type) {
    case Type::f32: return "sp";
    case Type::i16: return "xp";
    case Type::raw: return "wv";
    case Type::u16:
    case Type::i32:
    case Type::u32: break;
  }
  return traits_of(type).name;
}

std::vector<std::string> builtin_type_names() {
  std::vector<std::string> names(type_count);
  for (int i = 0; i < type_count; ++i) names[i] = type_name(static_cast<Type>(i));
  return names;
}

std::optional<Type> builtin_type(std::string_view word) {
  for (int i = 0; i < type_count; ++i) {
    if (type_name(static_cast<Type>(i)) == word) return static_cast<Type>(i);
  }
  return std::nullopt;
}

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

}  // namespace weft::tungsten::ast
