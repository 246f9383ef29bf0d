#include "languages/csl/evaluate/loops.hpp"

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/evaluate/exits.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

/// One pass of a loop, whose body is its last part.
void run_pass(Unit& unit, const Node& loop) {
  unit.step();
  OpenExit pass(unit, Exit::Kind::pass, loop.text, nullptr);
  evaluate(unit, loop.parts.back());
  pass.meet(unit.none());
}

void run_pass_with(Unit& unit, const Node& loop, const Value& element, const Value& index) {
  const std::size_t outer = unit.frame->locals.size();
  declare(unit, loop[1], element);
  if (loop[2]) declare(unit, loop[2], index);
  run_pass(unit, loop);
  unit.frame->locals.resize(outer);
}

/// The machine's own loop, from `start` up to `stop` by ones. The body gets the index as `type`.
void count_up(Unit& unit, const Type* type, const Value& start, const Value& stop,
              const std::function<void(const Value&)>& body) {
  const Operand bound = operand_of(unit, settled(unit, stop));
  const Operand first = operand_of(unit, start);
  const Operand index = unit.code().temporary(MachineType::i32);
  const Label top = unit.builder.label();
  const Label done = unit.builder.label();
  const auto emit = [&](Op op, Operand from, Label target, Purpose purpose) {
    unit.code()
        .emit({.op = op,
               .type = MachineType::i32,
               .destination = index,
               .a = from,
               .b = bound,
               .target = static_cast<std::int32_t>(target)},
              purpose)
        .construct = linking::Construct::tested_loop;
  };
  emit(Op::enter_range, first, done, Purpose::loop_entry);
  const Scoped deeper(unit.branch_depth, unit.branch_depth + 1);
  unit.builder.bind(top);
  body({type, Computed{direct(type->held(), index.value), true}});
  if (unit.is_reachable) emit(Op::step_range, {}, top, Purpose::ordinary);
  unit.builder.bind(done);
  unit.is_reachable = true;
}

Value top_bit_flipped(Unit& unit, const Value& value) {
  constexpr std::int64_t top = 0x8000'0000;
  if (value.is_known()) return {value.type, value.integer() ^ top};
  const std::array sources{operand_of(unit, value), immediate(MachineType::u32, top), Operand{}};
  return {
      value.type,
      Computed{unit.code().compute(Op::bit_xor, MachineType::u32, sources, Purpose::elided), true}};
}

void emit_range(Unit& unit, const Node& loop, const Value& range) {
  const Type* type = range.type->element;
  const Value start = settled(unit, part_of(range, 0));
  const Value stop = part_of(range, 1);
  const Value step = settled(unit, part_of(range, 2));
  if (step.is_known() && step.integer() == 1 && !type->is_wide()) {
    // The machine counts in i32, so a range that may pass its top is moved down by half.
    const auto is_low = [&](const Value& end) {
      return end.is_known() && end.integer() <= INT32_MAX;
    };
    const bool is_moved = type == unit.types.u32 && !(is_low(start) && is_low(stop));
    const auto moved = [&](const Value& value) {
      return is_moved ? top_bit_flipped(unit, value) : value;
    };
    return count_up(unit, type, moved(start), moved(stop), [&](const Value& counter) {
      const Value element = moved(counter);
      const auto word = [&](const Value& value) { return cast(unit, value, unit.types.u16); };
      run_pass_with(unit, loop, element,
                    loop[2] ? apply(unit, Sign::subtract, word(element), word(start)) : element);
    });
  }
  if (start.is_known() && stop.is_known() &&
      std::max(stop.integer() - start.integer(), start.integer() - stop.integer()) > INT32_MAX)
    unit.fail(Code{"csl-limit"}, "such a range of the run may span {}; use `while`", INT32_MAX);
  const Value count = call_support(unit, "passes_of", {start, stop, step});
  count_up(unit, unit.types.i32, unit.word(0), count, [&](const Value& index) {
    const Value way = apply(unit, Sign::multiply, cast(unit, index, type), step);
    run_pass_with(unit, loop, apply(unit, Sign::add, start, way),
                  cast(unit, index, unit.types.u16));
  });
}

void run_range(Unit& unit, const Node& loop, const Value& range) {
  if (!range.is_known()) unit.fail(Code{"csl-comptime"}, "the range must be known at compile time");
  const Int stop = part_of(range, 1).integer();
  const Int step = part_of(range, 2).integer();
  Int index = 0;
  for (Int next = part_of(range, 0).integer();
       unit.is_reachable && (step > 0 ? next < stop : next > stop); next += step) {
    run_pass_with(unit, loop, {range.type->element, next}, unit.word(index++));
  }
}

void emit_elements(Unit& unit, const Node& loop, const Reference& array) {
  Place row = array.place ? *array.place : put_somewhere(unit, array.value);
  // The body may change what found the array.
  if (!row.subscripts.empty() || row.pointer.kind == Operand::Kind::direct)
    row = dereference(unit, settled(unit, pointer_to(unit, row)));
  const Value count{unit.types.i32, Int{row.type->part_count()}};
  row.type = unit.types.array(row.type->element, {row.type->part_count()});
  count_up(unit, unit.types.u16, unit.word(0), count, [&](const Value& index) {
    run_pass_with(unit, loop, value_of(unit, element_of(unit, {.place = row}, {&index, 1})), index);
  });
}

}  // namespace

void repeat(Unit& unit, const Value& count, const std::function<void()>& body) {
  count_up(unit, unit.types.i32, unit.word(0), count, [&](const Value& /*index*/) { body(); });
}

/// The condition is emitted before the loop and again at its end, as a compiler would.
Value evaluate_while(Unit& unit, const Node& node) {
  OpenExit loop(unit, Exit::Kind::loop, node.text, nullptr);
  const auto pass = [&] {
    run_pass(unit, node);
    if (unit.is_reachable) evaluate(unit, node[1]);
  };
  if (unit.is_comptime) {
    while (unit.is_reachable && branch(unit, node[0], false, {}) == true) pass();
    return loop.meet(unit.none());
  }
  const Label top = unit.builder.label();
  const Label done = unit.builder.label();
  const std::optional<bool> known = branch(unit, node[0], false, done);
  if (known == false) return unit.none();
  const Scoped deeper(unit.branch_depth, unit.branch_depth + 1);
  unit.builder.bind(top);
  pass();
  if (unit.is_reachable && branch(unit, node[0], true, top) == true) unit.code().jump(top);
  unit.builder.bind(done);
  unit.is_reachable = !known;
  return loop.meet(unit.none());
}

Value evaluate_for(Unit& unit, const Node& node) {
  OpenExit loop(unit, Exit::Kind::loop, node.text, nullptr);
  Reference sequence = refer(unit, node[0]);
  if (sequence.type()->is(Type::Kind::pointer) && !sequence.type()->is_many)
    sequence = {.place = dereference(unit, value_of(unit, sequence))};
  const Type& type = *sequence.type();
  // What only the compiler can hold is unrolled.
  const bool unrolls =
      unit.is_comptime || node.has(Node::is_inline) || type.is_comptime_only || type.is_tuple();
  if (type.is(Type::Kind::range)) {
    (unrolls ? run_range : emit_range)(unit, node, value_of(unit, sequence));
  } else if (!type.is(Type::Kind::array) && !type.is_tuple()) {
    const Scoped at(unit.at, &node[0]);
    unit.expected("an array or a `@range`", {&type});
  } else if (unrolls) {
    const Value whole = value_of(unit, sequence);
    for (std::int64_t i = 0; unit.is_reachable && i < type.part_count(); ++i)
      run_pass_with(unit, node, read_part(unit, whole, i), unit.word(i));
  } else {
    emit_elements(unit, node, sequence);
  }
  return loop.meet(unit.none());
}

}  // namespace weft::csl
