#include "languages/tungsten/check/declarations/descriptors.hpp"

#include <algorithm>
#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/tree/overlap.hpp"

namespace weft::tungsten {
namespace {

/// Of a walk's start and strides, in words: far beyond any memory, and far from overflowing.
constexpr std::int64_t max_reach = 1 << 24;

bool uses_any(const ExprPtr& value, const Indices& indices) {
  return std::ranges::any_of(variables_of(value),
                             [&](const Variable* used) { return indices.contains(used); });
}

/// Whether the value grows by a fixed amount with each of the indices.
bool is_affine(const ExprPtr& value, const Indices& indices) {
  if (indices.contains(value->place.variable) || !uses_any(value, indices)) return true;
  const std::vector<ExprPtr>& operands = value->operands;
  const auto is_fixed = [&](const ExprPtr& operand) { return !uses_any(operand, indices); };
  const Op op = value->op;
  const bool is_linear = value->kind == Expr::Kind::recast || op == Op::add || op == Op::subtract ||
                         op == Op::negate ||
                         (op == Op::multiply && std::ranges::any_of(operands, is_fixed)) ||
                         (op == Op::shift_left && is_fixed(operands[1]));
  return is_linear && std::ranges::all_of(operands, [&](const ExprPtr& operand) {
           return is_affine(operand, indices);
         });
}

}  // namespace

Channel DescriptorChecker::define_iterator(const ast::Declaration& declaration,
                                           const ast::Declarator& declarator) {
  if (declarator.ranges.empty() || declarator.ranges.size() > max_vector_ranges ||
      !declarator.initializer_operator.empty()) {
    fail(Code{"bad-declaration"}, declarator.span,
         "an iterator is one to {} loop heads and an element, as in `iterator {} = ∀k in [0, N) "
         "v[k];`",
         max_vector_ranges, declarator.name);
  }
  const ast::Expr& written = *declarator.initializer;
  const auto scope = scopes_.resume(scopes_.current());
  Nest nest;
  for (const ast::Range& range : declarator.ranges) statements_.open_range(range, nest);
  const Object element = places_.object_of(written);
  StatementChecker::close_ranges(nest);

  Variable& array = *element.place.variable;
  if (!element.type.is_scalar() || element.call || array.is_index)
    fail(Code{"type-mismatch"}, written.span, "an iterator walks scalar elements of a variable");
  if (types_.optional_scalar(declaration.type).value_or(element.type.scalar) !=
      element.type.scalar) {
    fail(Code{"type-mismatch"}, declaration.type.span,
         "an iterator has the type of its elements, `{}`", to_string(element.type));
  }
  array.in_memory = true;
  Channel iterator = declare(declarator, element.type.scalar,
                             {.array = &array, .walk = walk_of(element, nest.loops, written.span)});
  iterator.read_only = element.read_only;
  return iterator;
}

/// Finds each stride by taking one step from the first element.
DescriptorShape DescriptorChecker::walk_of(const Object& element, const Statements& loops,
                                           const Span& span) {
  const auto known = [&](const ExprPtr& value) { return constants_.fold(value, value->span); };
  Indices first;
  for (const StmtPtr& loop : loops)
    first[loop->variable] = static_cast<std::int32_t>(known(loop->value)->held());
  for (const Index& index : element.place.indices) {
    if (is_affine(index.value, first)) continue;
    fail(Code{"bad-declaration"}, index.value->span,
         "an iterator has fixed strides, but this is not an affine function of its ranges");
  }
  const auto offset_at = [&](const Indices& at) {
    std::int64_t words = element.place.offset;
    for (const Index& index : element.place.indices) {
      const Bits bits =
          constants_.fold(convert(index.value, Type::i32), index.value->span, at)->bits;
      words += as_integer(Type::i32, bits) * index.stride;
      if (std::abs(words) > max_reach)
        fail(Code{"bad-size"}, span, "this walk reaches far beyond a PE's memory");
    }
    return static_cast<std::int32_t>(words);
  };

  const Variable& array = *element.place.variable;
  DescriptorShape walk{.name = array.name,
                       .type = element.type.scalar,
                       .elements = array.type.words() / words_of(element.type.scalar),
                       .first = offset_at(first)};
  for (const StmtPtr& loop : loops) {
    const ExprPtr step = loop->step ? known(loop->step) : integer_constant(Type::i32, 1, span);
    if (step->bits == 0) fail(Code{"bad-size"}, step->span, "the step of a range cannot be 0");
    const std::int64_t passes =
        loop->high ? passes_in(known(loop->value), known(loop->high), step, span)->held() : 0;
    if (passes <= 0 && loop != loops.front()) {
      fail(Code{"bad-size"}, loop->variable->span,
           "only the outermost range of an iterator may be {}", loop->high ? "empty" : "endless");
    }
    Indices next = first;
    next[loop->variable] = static_cast<std::int32_t>(next[loop->variable] + step->held());
    walk.levels.push_back({static_cast<std::int32_t>(std::max<std::int64_t>(passes, 1)),
                           offset_at(next) - walk.first});
  }
  return walk;
}

Channel DescriptorChecker::define_stream(const ast::Declaration& declaration,
                                         const ast::Declarator& declarator) {
  return declare(declarator, types_.optional_scalar(declaration.type));
}

Channel DescriptorChecker::stand_in(const ast::Declaration& parameter) {
  const ast::Declarator& declarator = parameter.declarators[0];
  Variable& array = builder_.new_variable(declarator.name, declarator.span, {});
  return declare(declarator, types_.optional_scalar(parameter.type),
                 {.array = parameter.role == Role::iterator ? &array : nullptr});
}

Channel DescriptorChecker::declare(const ast::Declarator& declarator, std::optional<Type> type,
                                   DescriptorDeclaration descriptor) {
  descriptor.holder = &builder_.new_variable(declarator.name, declarator.span, descriptor_type());
  descriptor.holder->in_memory = false;
  std::vector<DescriptorDeclaration>& all = builder_.tree().descriptors;
  const Operand operand{Operand::Kind::descriptor, Type::raw,
                        static_cast<std::int32_t>(all.size())};
  return {operand, type, all.emplace_back(std::move(descriptor)).array};
}

void DescriptorChecker::start(const Channel& channel, const ast::Declarator& declarator,
                              Statements& out) {
  if (channel.is_iterator()) return rewind(channel, declarator.span, out);
  if (declarator.initializer)
    initializers_.assign_aggregate(builder_.holder_of(channel), *declarator.initializer, out);
}

void DescriptorChecker::reset(const ast::Expr& name, const Span& span, Statements& out) {
  const Meaning meaning = places_.resolve(name);
  const auto* channel = std::get_if<Channel>(&meaning);
  if (channel == nullptr || channel->operand.kind != Operand::Kind::descriptor)
    fail(Code{"type-mismatch"}, name.span, "`reset` takes an iterator or a stream");
  rewind(*channel, span, out);
}

void DescriptorChecker::rewind(const Channel& iterator, const Span& span, Statements& out) {
  Variable* holder = builder_.holder_of(iterator).place.variable;
  out.push_back(builder_.assign(load({holder, descriptor_place_word}, Type::u32, span),
                                bare_number(0, span), span));
  if (!iterator.is_iterator() || !program_.moves_arrays) return;
  out.push_back(builder_.assign(load({holder, descriptor_array_word}, Type::u16, span),
                                address_of({{iterator.array}, iterator.array->type}, span), span));
  out.back()->renames = true;
}

bool DescriptorChecker::sets_length(const ast::Expr& assignment, Statements& out) {
  const ast::Expr& target = *assignment.operands[0];
  if (target.kind != AstExpr::member || target.text != "len" ||
      target.operands[0]->kind != AstExpr::name)
    return false;
  const Meaning meaning = places_.resolve(*target.operands[0]);
  const auto* channel = std::get_if<Channel>(&meaning);
  if (channel == nullptr || channel->operand.kind != Operand::Kind::descriptor) return false;
  const ExprPtr length = as_whole_number(expressions_.value_of(*assignment.operands[1]));
  out.push_back(make({.kind = Stmt::Kind::evaluate, .span = assignment.span, .value = length}));
  return true;
}

}  // namespace weft::tungsten
