#include "languages/tungsten/tree/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "languages/tungsten/tree/overlap.hpp"
#include "languages/tungsten/tree/unwrapped.hpp"
#include "languages/tungsten/tree/values.hpp"

namespace weft::tungsten {
namespace {

[[noreturn]] void refuse_as_number(const Span& span) {
  fail(Code{"type-mismatch"}, span,
       "a `u64` holds no number, but the descriptor of a socket, FIFO, iterator or stream");
}

}  // namespace

Nesting TreeBuilder::descend(const Span& span) {
  if (++size_ > max_expanded_size) {
    fail(Code{"too-large"}, span,
         "the kernel has more than {} statements and expressions once its calls are expanded",
         max_expanded_size);
  }
  return {depth_, max_expanded_depth, span};
}

Variable& TreeBuilder::new_variable(std::string name, const Span& span, DataType type) {
  const bool in_memory = !type.is_scalar();
  return tree_.variables.emplace_back(Variable{
      .name = std::move(name), .span = span, .type = std::move(type), .in_memory = in_memory});
}

Variable& TreeBuilder::new_index(std::string name, const Span& span) {
  Variable& index = new_variable(std::move(name), span, {Type::i32});
  index.is_index = true;
  return index;
}

Object TreeBuilder::new_object(std::string name, const Span& span, const DataType& type) {
  return {{.variable = &new_variable(std::move(name), span, type)}, type};
}

ExprPtr TreeBuilder::scalar_of(const Meaning& meaning, const Span& span) {
  if (const auto* value = std::get_if<ExprPtr>(&meaning)) {
    if ((*value)->kind != Expr::Kind::call || (*value)->place.variable != nullptr) return *value;
    fail(Code{"type-mismatch"}, span, "`{}` returns no value", span.text());
  }
  const auto* object = std::get_if<Object>(&meaning);
  if (object == nullptr) {
    fail(Code{"type-mismatch"}, span, "`{0}` is {1}; write `{0}[]` to use it", span.text(),
         std::get<Channel>(meaning).operand.kind == Operand::Kind::descriptor
             ? "an iterator or stream"
             : "a socket or FIFO");
  }
  if (object->type.is_descriptor()) refuse_as_number(span);
  if (!object->type.is_scalar()) {
    fail(Code{"type-mismatch"}, span, "a scalar is needed here, but `{}` is a whole `{}`",
         span.text(), to_string(object->type));
  }
  if (const Variable& variable = *object->place.variable;
      variable.known && variable.type == object->type) {
    ++known_reads_;
    return constant_of_bits(variable.type.scalar, *variable.known, span);
  }
  if (!object->call) return load(object->place, object->type.scalar, span);
  Statements steps;
  Object returned = *object;
  pin(returned, steps);
  return value_after(std::move(steps), scalar_of(returned, span), span);
}

ExprPtr TreeBuilder::target_of(const Meaning& meaning, const Span& span) {
  ExprPtr target = scalar_of(meaning, span);
  const bool movable =
      target->kind == Expr::Kind::base && !target->place.variable->type.shape.empty();
  if (target->kind == Expr::Kind::channel && reads_stream(*target))
    fail(Code{"unsupported"}, span, "writing through a `stream` is not supported");
  if (std::holds_alternative<Object>(meaning) || target->kind == Expr::Kind::channel || movable)
    return target;
  fail(Code{"not-assignable"}, span,
       fmt::runtime(target->is_constant() ? "`{}` is a constant, so it cannot be assigned"
                                          : "`{}` cannot be assigned"),
       span.text());
}

StmtPtr TreeBuilder::assign(const ExprPtr& target, const ExprPtr& value, const Span& span) {
  if (!target->untyped) warn_if_wrapped(*value, target->type);
  // An untyped socket carries the bits of whatever it is given.
  const ExprPtr typed = target->untyped ? settle(value) : convert(value, target->type);
  const bool is_address = comes_from_base(*typed);
  if (target->kind == Expr::Kind::base) tree_.has_stray_base |= !is_address;
  if (target->kind == Expr::Kind::load) target->place.variable->holds_address |= is_address;
  return make({.kind = Stmt::Kind::assign,
               .span = span,
               .target = target->untyped ? convert(target, typed->type) : target,
               .value = typed});
}

StmtPtr TreeBuilder::update(ExprPtr target, const std::string& sign, const ExprPtr& value,
                            const Span& span) {
  if (sign.empty()) return assign(target, value, span);
  if (target->kind == Expr::Kind::channel) {
    fail(Code{"not-assignable"}, span,
         target->is_described()
             ? "each use of an iterator is another element, so it takes only `=`"
             : "a socket or FIFO holds no value to accumulate into; send with `<-`");
  }
  Statements steps;
  if (target->has_effects() || (value->has_call && may_change_indices(value, *target))) {
    Object object{target->place, {target->type}};
    pin(object, steps);
    target = scalar_of(object, target->span);
  }
  steps.push_back(assign(target, apply(sign, target, value, span), span));
  return block_of(std::move(steps), span);
}

bool TreeBuilder::may_change_indices(const ExprPtr& value, const Expr& target) const {
  const Variables read = variables_in_indices(target);
  const Variables written = written_by({.value = value});
  const auto any_in_memory = [](const Variables& variables) {
    return std::ranges::any_of(variables, &Variable::in_memory);
  };
  return may_overlap(read, written) ||
         (tree_.moves_arrays && any_in_memory(read) && any_in_memory(written));
}

ExprPtr TreeBuilder::keep(const ExprPtr& value, Statements& out) {
  if (value->is_constant()) return value;
  const Span& span = value->span;
  Variable& kept = new_variable("", span, {value->type});
  out.push_back(declaration_of(kept));
  out.push_back(assign(load(kept, span), value, span));
  out.back()->renames = true;
  return load(kept, span);
}

void TreeBuilder::pin(Object& object, Statements& out) {
  if (const ExprPtr call = std::exchange(object.call, nullptr))
    out.push_back(make({.kind = Stmt::Kind::evaluate, .span = call->span, .value = call}));
  const auto fix = [&](ExprPtr& index) {
    if (index->kind != Expr::Kind::load || !index->place.variable->is_index)
      index = keep(index, out);
  };
  for (Index& index : object.place.indices) fix(index.value);
  if (object.first) fix(object.first);
}

ExprPtr TreeBuilder::value_after(Statements steps, const ExprPtr& value, const Span& span) {
  Variable& result = new_variable("", span, {value->type});
  steps.push_back(assign(load(result, span), value, span));
  steps.back()->renames = true;
  return finish({.kind = Expr::Kind::call,
                 .type = value->type,
                 .span = span,
                 .place = {.variable = &result},
                 .body = block_of(std::move(steps), span)});
}

void TreeBuilder::copy(const Object& to, Meaning from, const Span& span, Statements& out) {
  if (to.type.is_scalar())
    return out.push_back(assign(scalar_of(to, span), scalar_of(from, span), span));
  if (to.type.is_descriptor()) return copy_descriptor(to, std::move(from), span, out);
  auto* source = std::get_if<Object>(&from);
  if (source == nullptr || source->type != to.type) {
    const bool differs_in_size = source != nullptr && source->type.has_elements_of(to.type) &&
                                 source->type.shape.size() == to.type.shape.size();
    fail(differs_in_size ? Code{"bad-size"} : Code{"type-mismatch"}, span,
         "a `{}` takes a list in braces, or another of the same type", to_string(to.type));
  }
  if (source->first) refuse_whole_part(span);
  pin(*source, out);
  out.push_back(copy_words(to, source, span));
}

Object TreeBuilder::holder_of(const Channel& channel) {
  return {{.variable = tree_.descriptors[channel.operand.value].holder}, descriptor_type()};
}

/// A descriptor is moved as two halves: what it names, and its place.
void TreeBuilder::copy_descriptor(const Object& to, Meaning from, const Span& span,
                                  Statements& out) {
  const auto half = [&](Place place, int word) {
    place.offset += word;
    return load(std::move(place), Type::u32, span);
  };
  const auto store = [&](const ExprPtr& head, const ExprPtr& place) {
    out.push_back(assign(half(to.place, 0), head, span));
    out.push_back(assign(half(to.place, descriptor_place_word), place, span));
  };
  if (const auto* channel = std::get_if<Channel>(&from)) {
    if (channel->operand.kind != Operand::Kind::descriptor) {
      return store(finish({.kind = Expr::Kind::shape,
                           .type = Type::u32,
                           .span = span,
                           .channel = channel->operand}),
                   bare_number(0, span));
    }
    from = holder_of(*channel);
  }
  auto* source = std::get_if<Object>(&from);
  if (source == nullptr || !source->type.is_descriptor()) refuse_as_number(span);
  pin(*source, out);
  store(half(source->place, 0), half(source->place, descriptor_place_word));
}

Object TreeBuilder::copy_of(const Object& object, const std::string& name, const Span& span,
                            Statements& out) {
  Object twin = new_object(name, span, object.type);
  out.push_back(declaration_of(*twin.place.variable));
  copy(twin, object, span, out);
  return twin;
}

StmtPtr TreeBuilder::copy_words(const Object& to, const Object* from, const Span& span) {
  const Type unit = to.type.alignment() == 2 ? Type::u32 : Type::u16;
  const std::int32_t count = to.type.words() / words_of(unit);
  Variable& index = new_index("", span);
  const auto word_of = [&](Place place) {
    place.indices.push_back({load(index, span), count, words_of(unit)});
    place.in_struct = false;
    return load(std::move(place), unit, span);
  };
  const ExprPtr value = from != nullptr ? word_of(from->place) : integer_constant(unit, 0, span);
  return make({.kind = Stmt::Kind::range,
               .span = span,
               .value = integer_constant(Type::i32, 0, span),
               .high = integer_constant(Type::i32, count, span),
               .variable = &index,
               .body = {assign(word_of(to.place), value, span)}});
}

void TreeBuilder::warn_if_wrapped(const Expr& value, Type used_as) {
  if (!has_wrapped(value) || words_of(used_as) == 1) return;
  tree_.remarks.push_back(
      warning(Code{"constant-wraps"}, value.span, "`xp` arithmetic wraps, so this is {} and not {}",
              value.held(), *value.exact)
          .with_note("operands are not promoted; widen one first, as in `(i32)A * B`"));
}

}  // namespace weft::tungsten
