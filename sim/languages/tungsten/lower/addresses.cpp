// Operands for variables and elements, and the steps that their addresses take.
#include <fmt/core.h>

#include <algorithm>

#include "image/registers.hpp"
#include "languages/tungsten/lower/lowering.hpp"

namespace weft::tungsten {
namespace {

/// A compiler has only so many registers to keep addresses in.
constexpr std::size_t max_available = 64;

bool add_if_new(std::vector<std::vector<Product>>& forms, const std::vector<Product>& form) {
  if (std::ranges::find(forms, form) != forms.end()) return false;
  if (forms.size() < max_available) forms.push_back(form);
  return true;
}

int count_products(const std::vector<Product>& terms) {
  return static_cast<int>(
      std::ranges::count_if(terms, [](const Product& term) { return term.second != nullptr; }));
}

}  // namespace

void Lowering::reserve_static_registers(const Tree& tree) {
  for (const FifoDeclaration& fifo : tree.fifos) {
    Fifo placed{.name = fifo.name,
                .type = fifo.type,
                .capacity = fifo.capacity,
                .counters = registers_.take_words(4)};
    // The array of a FIFO in a dead branch has no place.
    if (memory_.holds(*fifo.store.variable))
      placed.address = memory_.address(*fifo.store.variable) + fifo.store.offset;
    if (memory_.is_machine_register(*fifo.store.variable) ||
        placed.address % words_of(fifo.type) != 0) {
      fail(Code{"bad-address"}, fifo.span, "FIFO `{}` needs an aligned array in ordinary memory",
           fifo.name);
    }
    kernel_.fifos.push_back(std::move(placed));
  }
  reserve_descriptors(tree);
  if (tree.accumulator != nullptr) locals_[tree.accumulator] = registers_.take(default_float).value;
  for (const Variable* array : memory_.rebased()) {
    if (memory_.is_machine_register(*array)) {
      fail(Code{"bad-address"}, array->span,
           "`{}` lies on machine registers, so its `.base` cannot be assigned", array->name);
    }
    bases_[array] = registers_.take(Type::u16);
  }
}

std::int32_t Lowering::address_of(const Variable& variable) const {
  return variable.in_memory ? memory_.address(variable) : locals_.at(&variable);
}

Operand Lowering::base_of(const Variable& variable) const {
  const auto moved = bases_.find(&variable);
  return moved != bases_.end() ? moved->second : immediate(Type::u16, address_of(variable));
}

/// `vector` is what changes in a vector instruction, whose addresses are free.
Operand Lowering::locate(const Expr& load, const Changes* vector) {
  const Place& place = load.place;
  const Variable& variable = *place.variable;
  if (place.indices.empty() && !bases_.contains(&variable) &&
      !memory_.is_machine_register(variable)) {
    return direct(load.type, address_of(variable) + place.offset);
  }
  const Changes nothing;
  const Changes& changes = vector != nullptr  ? *vector
                           : loop_ != nullptr ? loop_->changes
                                              : nothing;
  Access access{variable.name, base_of(variable), place.offset};
  std::vector<Product> in_words;
  for (const Index& index : place.indices) {
    const Affine form = affine_form(index.value, changes);
    Subscript subscript{.constant = form.constant, .bound = index.bound, .stride = index.stride};
    for (const Product& term : form.terms) {
      Term lowered{static_cast<std::int32_t>(term.coefficient), factor(term.first),
                   term.second ? factor(term.second) : Operand{}};
      for (Operand* held : {&lowered.first, &lowered.second}) {
        if (load.has_call && held->kind != Operand::Kind::none)
          *held = snapshot(*held, held->type, load.span);
      }
      subscript.terms.push_back(lowered);
      const auto stride = strides_.find(term.first->place.variable);
      if (vector != nullptr && stride != strides_.end() && vector->affect(*term.first))
        subscript.terms.push_back(stride_term(lowered, stride->second, load.span));
      in_words.push_back({term.coefficient * index.stride, term.first, term.second});
    }
    if (kernel_.lenient && index.value->is_constant()) {
      notes_.push_back(warning(
          Code{"index-out-of-bounds"}, load.span,
          "index {} is outside the bound {} of `{}`, so a read gives 0 and a write is dropped",
          form.constant, index.bound, variable.name));
    }
    access.subscripts.push_back(std::move(subscript));
  }
  return code_.element(std::move(access), load.type,
                       vector != nullptr ? 0 : address_steps(in_words));
}

Operand Lowering::locate_register(const Expr& load, bool writes) {
  const Place& place = load.place;
  const bool known = place.indices.empty();
  const std::int32_t first = memory_.address(*place.variable) + (known ? place.offset : 0);
  const std::int32_t words =
      known ? words_of(load.type) : std::min(place.variable->type.words(), 0x10000);
  int usable = 0;
  for (std::int32_t i = 0; i < words; ++i) {
    const std::optional<Register> found = register_at(machine_, first + i);
    usable += found && (!writes || found->is_writable()) ? 1 : 0;
  }
  if (known ? usable == words : usable > 0) return locate(load);
  const std::optional<Register> found = register_at(machine_, first);
  fail(Code{"unsupported"}, load.span,
       writes && found && found->kind <= Register::Kind::row_id
           ? fmt::format("writing the id register at {:#x} is not supported", first)
           : fmt::format(
                 "{} the machine register at {:#x} is not supported: of {}, Weft has the ids, "
                 "the cycle counter, the routes, switches and queue colors, {} scratch words "
                 "and the rounding mode",
                 writes ? "writing" : "reading", first, machine_.name, scratch_words));
}

/// What a term of a stepped index has gained after so many passes.
Term Lowering::stride_term(const Term& term, const Stride& stride, const Span& span) {
  if (stride.step.kind == Operand::Kind::immediate) {
    return {static_cast<std::int32_t>(std::int64_t{term.coefficient} * stride.step.value),
            stride.counter, term.second};
  }
  if (term.second.kind == Operand::Kind::none)
    return {term.coefficient, stride.counter, stride.step};
  const Operand product = registers_.take(Type::i32);
  code_.emit({.op = Op::multiply,
              .type = Type::i32,
              .destination = product,
              .a = stride.step,
              .b = term.second,
              .span = span});
  return {term.coefficient, stride.counter, product};
}

/// A direct integer that holds one factor of a term.
Operand Lowering::factor(const ExprPtr& value) {
  const std::vector<Product> form{{0, value}};
  int placement = code_.placement;
  if (placement == Emitter::in_place && !value->has_effects()) {
    if (loop_ != nullptr && !loop_->changes.affect(*value)) {
      placement = add_if_new(loop_->hoisted, form) ? loop_->entry : Emitter::elided;
    } else if (!add_if_new(available_, form)) {
      placement = Emitter::elided;
    }
  }
  const Override placed(code_.placement, placement);
  Operand operand = evaluate(value);
  if (operand.kind != Operand::Kind::direct) {
    const Operand copy = registers_.take(operand.type);
    move(copy, operand, value->span);
    operand = copy;
  }
  return operand;
}

/// One term is free. Each further one, and each product of two variables, is one step.
int Lowering::address_steps(const std::vector<Product>& terms) {
  if (terms.empty() || code_.placement == Emitter::elided) return 0;
  std::vector<Product> fixed;
  std::vector<Product> varying;
  for (const Product& term : terms) {
    const bool varies = loop_ == nullptr || loop_->changes.affect(*term.first) ||
                        (term.second && loop_->changes.affect(*term.second));
    (varies ? varying : fixed).push_back(term);
  }
  if (!fixed.empty() && terms.size() + count_products(terms) > 1 &&
      add_if_new(loop_->hoisted, fixed)) {
    code_.facts()[loop_->entry].hoisted_address_steps += static_cast<int>(fixed.size());
  }
  const int parts = static_cast<int>(varying.size()) + (fixed.empty() ? 0 : 1);
  const int steps = std::max(parts - 1, count_products(varying));
  return steps > 0 && add_if_new(available_, terms) ? steps : 0;
}

}  // namespace weft::tungsten
