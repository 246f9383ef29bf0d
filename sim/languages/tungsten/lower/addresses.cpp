// Operands for variables and elements, and the steps that their addresses take.
#include <fmt/core.h>

#include <algorithm>

#include "image/registers.hpp"
#include "languages/tungsten/lower/constructs.hpp"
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

/// Each term takes a shift or a multiply unless it is a bare variable, and then an add, unless it
/// is the first.
int steps_for(const std::vector<Product>& terms) {
  int steps = terms.empty() ? 0 : -1;
  for (const Product& term : terms)
    steps += 1 + (term.coefficient != 1 ? 1 : 0) + (term.second != nullptr ? 1 : 0);
  return steps;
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
  for (const Variable* variable : tree.file_variables) {
    if (fits_register(*variable)) code_.scalars.insert(memory_.address(*variable));
  }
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

/// `vector` is what changes in a vector instruction.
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
  linking::OperandFacts facts = vector != nullptr ? reach_in_vector(variable, in_words, *vector)
                                                  : reach_in_scalar_code(variable, in_words);
  facts.displacement = memory_.displacement(variable);
  return code_.element(std::move(access), load.type, facts);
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
  if (const int word = first - machine_.registers.scratch; word >= 0 && word < scratch_words) {
    fail(Code{"unsupported"}, load.span, "`{}` reaches beyond the {} scratch words",
         place.variable->name, scratch_words);
  }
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

/// An array whose own address is known only in the run takes one more step to reach.
int Lowering::base_steps(const Variable& array) const {
  return bases_.contains(&array) || lent_.contains(&array) ? 1 : 0;
}

/// The descriptor holds the terms of the instruction's own ranges.
linking::OperandFacts Lowering::reach_in_vector(const Variable& array, std::vector<Product> terms,
                                                const Changes& vector) const {
  std::erase_if(terms,
                [&](const Product& term) { return vector.affect(*term.first) && !term.second; });
  return {.reach = terms.empty() ? Reach::stepped : Reach::indexed,
          .address_steps = steps_for(terms) + base_steps(array)};
}

linking::OperandFacts Lowering::reach_in_scalar_code(const Variable& array,
                                                     const std::vector<Product>& terms) {
  if (terms.empty() && base_steps(array) == 0) return {Reach::in_memory};
  if (code_.placement == Emitter::elided || step_with_loop(array, terms)) return {Reach::stepped};
  return {.reach = Reach::indexed,
          .address_steps = terms.empty() ? 0 : steps_for(terms) + base_steps(array)};
}

/// In a counted loop, an element that moves by a fixed stride gets a descriptor at the loop's
/// entry.
bool Lowering::step_with_loop(const Variable& array, const std::vector<Product>& terms) {
  if (loop_ == nullptr || loop_->counted.empty()) return false;
  std::vector<Product> from_run;
  for (const Product& term : terms) {
    const bool counts = term.first->kind == Expr::Kind::load &&
                        std::ranges::count(loop_->counted, term.first->place.variable) > 0;
    if (!counts && loop_->changes.affect(*term.first)) return false;
    if (term.second && loop_->changes.affect(*term.second)) return false;
    if (!counts || term.second) from_run.push_back(term);
  }
  linking::Facts& entry = code_.facts()[loop_->entry];
  ++(from_run.empty() ? entry.descriptors : entry.repointed);
  entry.hoisted_address_steps += steps_for(from_run) + base_steps(array);
  return true;
}

}  // namespace weft::tungsten
