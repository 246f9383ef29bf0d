#include "languages/tungsten/parse/ast.hpp"

#include <algorithm>
#include <array>

namespace weft::tungsten::ast {

const BinaryOperator* binary_operator(std::string_view sign) {
  static constexpr auto operators = std::to_array<BinaryOperator>({
      {"||", 1, Op::logical_or},
      {"&&", 2, Op::logical_and},
      {"|", 3, Op::bit_or},
      {"^", 4, Op::bit_xor},
      {"&", 5, Op::bit_and},
      {"==", 6, Op::equal},
      {"!=", 6, Op::not_equal},
      {"<", 7, Op::less},
      {"<=", 7, Op::less_equal},
      {">", 7, Op::less},
      {">=", 7, Op::less_equal},
      {"<<", 8, Op::shift_left},
      {">>", 8, Op::shift_right},
      {"+", 9, Op::add},
      {"-", 9, Op::subtract},
      {"*", 10, Op::multiply},
      {"/", 10, Op::divide},
      {"%", 10, Op::remainder},
  });
  const auto* found = std::ranges::find(operators, sign, &BinaryOperator::sign);
  return found != operators.end() ? found : nullptr;
}

std::string_view type_name(Type type) {
  switch (type) {
    case Type::f32: return "sp";
    case Type::i16: return "xp";
    case Type::raw: return "wv";
    case Type::f16:
    case Type::u16:
    case Type::i32:
    case Type::u32: break;
  }
  return traits_of(type).name;
}

std::vector<std::string> builtin_type_names() {
  std::vector<std::string> names(builtin_type_count);
  for (int i = 0; i < builtin_type_count; ++i) names[i] = type_name(static_cast<Type>(i));
  return names;
}

std::optional<Type> builtin_type(std::string_view word) {
  for (int i = 0; i < builtin_type_count; ++i) {
    if (type_name(static_cast<Type>(i)) == word) return static_cast<Type>(i);
  }
  return std::nullopt;
}

void refuse_unsupported(std::string_view word, const Span& span) {
  for (const std::string_view half : {"hp", "half", "f16", "fp16", "bf16", "cb16"}) {
    if (word != half) continue;
    fail(Code{"unsupported"}, span, "16-bit floats (`{}`) are not supported; use `sp`", word);
  }
}

}  // namespace weft::tungsten::ast
