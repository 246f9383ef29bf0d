// What the libraries in kernels/csl need of the compiler, beyond the builtins that every program
// has.
#include <algorithm>

#include "image/registers.hpp"
#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/storage.hpp"
#include "languages/csl/values/numbers.hpp"

namespace weft::csl {
namespace {

/// `@__unblock_host()`: the host may give this PE its next command.
Value unblock_host(const Use& use) {
  const std::int32_t busy = use.unit.builder.kernel.host.mailbox + mailbox::busy;
  use.unit.code().move(direct(MachineType::u16, busy), immediate(MachineType::u16, 0),
                       Purpose::ordinary);
  return use.unit.none();
}

/// `@__stream(number, is_inward)`: the host streams on the color of this number.
Value stream(const Use& use) {
  Unit& unit = use.unit;
  const int color = use.integer(0, 0, unit.program.machine.fabric.colors - 1);
  const bool is_inward = use.known(1).integer() != 0;
  HostPort& host = unit.builder.kernel.host;
  ColorSet& streams = is_inward ? host.streams_in : host.streams_out;
  if (has_color(streams, static_cast<Color>(color))) return unit.none();
  streams |= color_bit(static_cast<Color>(color));
  Rule rule;
  rule.inputs.add(is_inward ? Port::left : Port::core);
  rule.outputs.add(is_inward ? Port::core : Port::right);
  const Span& named_at = unit.frame->module->imported_at;
  unit.resources.colors.push_back(
      {{.color = static_cast<Color>(color), .positions = {rule}, .span = named_at}});
  return unit.none();
}

/// `@__register("counter")`: the address of one of the machine's registers.
Value register_address(const Use& use) {
  const RegisterSpec& at = use.unit.program.machine.registers;
  const std::map<std::string, int> addresses{{"counter", at.counter},
                                             {"counter_control", at.counter_control},
                                             {"column_id", at.column_id},
                                             {"row_id", at.row_id},
                                             {"routes", at.routes},
                                             {"switches", at.switches},
                                             {"route_fields", at.route_fields}};
  return use.unit.number(addresses.at(use.string(0)));
}

/// `@__math("sqrt", x)`: one of the machine's functions of a float.
Value math(const Use& use) {
  Unit& unit = use.unit;
  const std::map<std::string, Op> ops{{"sqrt", Op::square_root}, {"sin", Op::sine},
                                      {"cos", Op::cosine},       {"exp", Op::exponential},
                                      {"log", Op::logarithm},    {"log2", Op::logarithm2},
                                      {"floor", Op::floor},      {"abs", Op::absolute}};
  const Op op = ops.at(use.string(0));
  Value x = use.value(1);
  if (!x.type->is_float()) unit.expected("a float", x);
  const Type* type = x.type;
  if (type == unit.types.comptime_float) x = cast(unit, x, unit.types.f32);
  if (x.is_known())
    return {type, float_of_bits(*x.type, compute(op, x.type->held(), bits_of(unit, x)))};
  return {type, Computed{unit.code().compute(op, type->held(), {operand_of(unit, x)}), true}};
}

/// `@__print("x = ", x, "\n")`: strings and numbers, as a piece of the PE's output.
Value print(const Use& use) {
  Unit& unit = use.unit;
  Message message;
  for (std::size_t i = 0; i < use.count(); ++i) {
    const Value piece = use.value(i);
    message.parts.push_back(piece.type == unit.types.string
                                ? Message::Part{std::string(piece.text())}
                                : Message::Part{"", operand_of(unit, piece)});
  }
  unit.code().emit_with(std::move(message), {.op = Op::print});
  return unit.none();
}

/// `@__require(holds, "what is wrong")`: an `@assert` that says what it means.
Value require(const Use& use) {
  const Operand holds = operand_of(use.unit, use.as(0, use.unit.types.boolean));
  use.unit.code().emit_with({{{.text = use.string(1)}}}, {.op = Op::assert_nonzero, .a = holds});
  return use.unit.none();
}

/// `@__bind_queue(queue, color)`: gives a known queue another color.
Value bind_queue(const Use& use) {
  Unit& unit = use.unit;
  const Queue queue = use.queue(0);
  const Value color = use.as(1, unit.types.color);
  if (color.is_known())
    use_color(unit, queue.side, static_cast<int>(color.integer()), queue.number);
  if (!color.is_known()) unit.resources.side(queue.side).has_color_of_the_run = true;
  now_or_at_start(unit, [&unit, queue, color] {
    unit.code().move(color_of_queue(unit, queue.side, queue.number), operand_of(unit, color),
                     Purpose::ordinary);
  });
  return unit.none();
}

/// `@__queue_state(queue)`: 1 if a known queue is empty, 2 if it is full, and else 0.
Value queue_state(const Use& use) {
  Unit& unit = use.unit;
  const auto [side, index] = use.queue(0);
  const Resources::Channels& channels = unit.resources.side(side);
  if (!channels.bound.contains(index) && !channels.implied.contains(index)) return unit.word(1);
  const Operand name = name_of_queue(unit, side, index);
  const Operand state = unit.code().temporary(MachineType::u16);
  unit.code().emit({.op = Op::read_queue, .type = state.type, .destination = state, .a = name});
  return {unit.types.u16, Computed{state, true}};
}

/// `@__status("teardowns")` reads a bit for each color that is torn down. "inputs" and "outputs"
/// have one for each queue that has been flushed. With a second argument, it writes them.
Value status(const Use& use) {
  Unit& unit = use.unit;
  const std::string name = use.string(0);
  const Operand bits = name == "teardowns"
                           ? pending_teardowns(unit)
                           : flushed_queues(unit, name == "inputs" ? Side::input : Side::output);
  const Type* type = name == "teardowns" ? unit.types.u32 : unit.types.u16;
  if (use.count() == 1) return {type, Computed{bits}};
  const Operand value = operand_of(unit, use.as(1, type));
  unit.code().move(bits, value, Purpose::ordinary);
  return unit.none();
}

/// `@__set_urgent(task, is_urgent)`
Value set_urgent(const Use& use) {
  Unit& unit = use.unit;
  now_or_at_start(unit, [&unit, task = use.value(0), urgent = use.as(1, unit.types.boolean)] {
    const Operand index = operand_of(unit, task_index(unit, task));
    unit.code().emit({.op = Op::set_urgent, .a = index, .b = operand_of(unit, urgent)});
  });
  return unit.none();
}

/// `@__describe(T)`: a struct of facts about a type.
Value describe(const Use& use) {
  Unit& unit = use.unit;
  const Type& type = *use.type(0);
  return make_record(
      unit,
      {{"is_integer", unit.truth(type.is_integer())},
       {"is_float", unit.truth(type.is_float())},
       {"is_signed", unit.truth(type.is_signed)},
       {"is_array", unit.truth(type.is(Type::Kind::array))},
       {"is_pointer", unit.truth(type.is(Type::Kind::pointer))},
       {"is_dsd", unit.truth(type.is(Type::Kind::descriptor) || &type == unit.types.fifo)},
       {"is_dsr", unit.truth(is_dsr(&type))},
       {"bits", unit.number(type.bit_size() > 0 ? type.bit_size() : 8 * type.bytes)},
       {"bytes", unit.number(type.bytes)},
       {"alignment", unit.number(type.alignment)},
       {"parts", unit.number(type.part_count())},
       {"element", {unit.types.type, type.element != nullptr ? type.element : unit.types.void_}}});
}

/// `@__halves(x)` and `@__whole(T, low, high)`: between a 64-bit integer and two of 32 bits.
Value halves(const Use& use) {
  const Value whole = use.value(0);
  return make_record(use.unit, {{"low", part_of(whole, 0)}, {"high", part_of(whole, 1)}});
}

Value whole(const Use& use) {
  const Type* half = use.unit.types.u32;
  return make_parts(use.type(0), {use.as(1, half), use.as(2, half)});
}

/// `@__unsupported("what")`
Value unsupported(const Use& use) {
  use.unit.fail(Code{"csl-unsupported"}, "{} is not supported", use.string(0));
}

/// `@__ignored("why")`: a warning that the user's call of this function does nothing.
Value ignored(const Use& use) {
  use.unit.warn(Code{"csl-unsupported"}, "this has no effect: {}", use.string(0));
  return use.unit.none();
}

/// `@__support("seed", x)`: calls a function that the builtins use too, and shares their state.
Value support(const Use& use) {
  std::vector<Value> arguments;
  for (std::size_t i = 1; i < use.count(); ++i) arguments.push_back(use.value(i));
  return call_support(use.unit, use.string(0), arguments);
}

constexpr auto of_libraries = std::to_array<Builtin>({
    {"@__unblock_host", 0, 0, unblock_host},
    {"@__stream", 2, 2, stream},
    {"@__register", 1, 1, register_address},
    {"@__math", 2, 2, math},
    {"@__print", 1, any_number, print},
    {"@__require", 2, 2, require},
    {"@__bind_queue", 2, 2, bind_queue},
    {"@__queue_state", 1, 1, queue_state},
    {"@__status", 1, 2, status},
    {"@__set_urgent", 2, 2, set_urgent},
    {"@__describe", 1, 1, describe},
    {"@__halves", 1, 1, halves},
    {"@__whole", 3, 3, whole},
    {"@__support", 1, any_number, support},
    {"@__ignored", 1, 1, ignored},
    {"@__unsupported", 1, 1, unsupported},
});

}  // namespace

std::span<const Builtin> library_builtins() { return of_libraries; }

}  // namespace weft::csl
