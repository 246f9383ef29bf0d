// A fast path for scalar arithmetic: a small host function for each operation and kind of operand.
#include <array>
#include <utility>

#include "fabric/plan/code.hpp"

namespace weft::fabric {
namespace {

/// What is known of an instruction's operands before it runs.
enum class Operands : std::uint8_t {
  floats,    ///< All direct or immediate, and of 32 bits; the instruction's type is f32.
  integers,  ///< All direct or immediate; its type is an integer.
  any,
};

template <Op op, Operands known>
[[gnu::flatten]] void run(const Instruction& instruction, const Frame& frame) {
  const auto read = [&](const Operand& operand, int position) -> Bits {
    if (position >= source_count(op)) return 0;
    if constexpr (known == Operands::any) return frame.read(operand);
    if (operand.kind != Operand::Kind::direct) return operand.value;
    return load(frame.at(operand.value), known == Operands::floats ? Type::f32 : operand.type);
  };
  const Bits a = read(instruction.a, 0);
  const Bits b = read(instruction.b, 1);
  const Bits c = read(instruction.c, 2);
  const Type type = known == Operands::floats ? Type::f32 : instruction.type;
  if (known == Operands::integers && is_float(type)) __builtin_unreachable();
  const Bits result = checked_compute(op, type, a, b, c);

  const Operand& destination = instruction.destination;
  if constexpr (known == Operands::any) {
    frame.write(destination, result);
  } else {
    store(frame.at(destination.value), destination.type, result);
  }
}

template <std::size_t... ops>
constexpr auto routines_for(std::index_sequence<ops...> /*ops*/) {
  return std::array{std::array{&run<Op{ops}, Operands::floats>, &run<Op{ops}, Operands::integers>,
                               &run<Op{ops}, Operands::any>}...};
}

Operands known_of(const Instruction& instruction) {
  const bool floats = is_float(instruction.type);
  if (floats && instruction.type != Type::f32) return Operands::any;
  for (const Operand& source : instruction.sources()) {
    if (source.kind == Operand::Kind::element) return Operands::any;
    if (floats && words_of(source.type) != words_of(Type::f32)) return Operands::any;
  }
  if (instruction.destination.kind == Operand::Kind::element) return Operands::any;
  return floats ? Operands::floats : Operands::integers;
}

}  // namespace

ScalarRoutine scalar_routine(const Instruction& instruction) {
  constexpr auto count = static_cast<std::size_t>(Op::subtract_product) + 1;
  static constexpr auto routines = routines_for(std::make_index_sequence<count>());
  return routines[static_cast<int>(instruction.op)][static_cast<int>(known_of(instruction))];
}

}  // namespace weft::fabric
