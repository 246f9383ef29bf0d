#include "fabric/plan/code.hpp"

#include <algorithm>

#include "fabric/queue.hpp"

namespace weft::fabric {
namespace {

using Form = Decoded::Form;

bool in_memory(const Operand& operand) {
  return operand.kind == Operand::Kind::direct || operand.kind == Operand::Kind::element;
}

/// Sets Decoded::row_operand too.
Form stream_form(Decoded& decoded) {
  const auto& [to, a, b] = std::tie(decoded.destination, decoded.a, decoded.b);
  const VectorLoop& loop = *decoded.loop;
  const bool wide = std::ranges::all_of(std::array{decoded.type, to.type, a.type, b.type},
                                        [](Type type) { return words_of(type) == 2; });
  const bool one_row = loop.ranges.size() == 1 && loop.row_cycles == 0 &&
                       loop.ranges[0].high.kind != Operand::Kind::none;
  if (!wide || !one_row || decoded.contested) return Form::stream;

  if (decoded.op == Op::move) {
    decoded.row_operand = is_socket(to) ? 1 : 0;
    if (is_socket(to) && in_memory(a)) return Form::send_row;
    if (in_memory(to) && is_socket(a)) return Form::receive_row;
  } else if (decoded.op == Op::add && decoded.type == Type::f32 && is_socket(a) != is_socket(b)) {
    const Operand& own = is_socket(a) ? b : a;
    decoded.row_operand = is_socket(a) ? 2 : 1;
    if (is_socket(to) && in_memory(own)) return Form::relay_row;
    if (in_memory(to) && in_memory(own)) return Form::accumulate_row;
  }
  return Form::stream;
}

Form scalar_form(const Decoded& decoded) {
  switch (decoded.op) {
    case Op::jump: return Form::jump;
    case Op::jump_if_zero:
      return decoded.a.kind == Operand::Kind::element ? Form::other : Form::jump_if_zero;
    case Op::step_range: return Form::step_range;
    case Op::fork:
    case Op::spawn: return Form::fork;
    case Op::join: return Form::join;
    case Op::end: return Form::end;
    default: return is_arithmetic(decoded.op) ? Form::arithmetic : Form::other;
  }
}

FixedVector fix(const Decoded& decoded, const Kernel& kernel, const MachineSpec& machine) {
  FixedVector fixed{resolve(decoded, Frame{nullptr, kernel}, machine.core.banks)};
  const Shape& shape = fixed.shape;
  if (decoded.form != Form::block || !runs_in_bulk(decoded, shape) || shape.endless ||
      shape.depth > 2) {
    return fixed;
  }
  const std::int64_t rows = shape.depth > 1 ? shape.extent(1) : 1;
  if (rows >= never || shape.extent(0) >= never / rows) return fixed;
  fixed.whole.emplace(decoded, shape, shape.low, shape.extent(0), rows);
  fixed.cycles = decoded.cycles + rows * row_cycles(*decoded.loop, shape);
  return fixed;
}

}  // namespace

DecodedKernel decode(const Kernel& kernel, const MachineSpec& machine, bool shares_inputs) {
  DecodedKernel code{.kernel = &kernel};
  code.instructions.reserve(kernel.code.size());
  for (const Instruction& instruction : kernel.code) {
    Decoded& decoded = code.instructions.emplace_back(Decoded{instruction});
    for (const Operand& source : {instruction.a, instruction.b, instruction.c}) {
      if (source.is_channel()) decoded.sources[decoded.source_count++] = source;
    }
    decoded.contested |= shares_inputs && decoded.source_count > 0;
    const bool has_channel = decoded.source_count > 0 || decoded.destination.is_channel();
    if (instruction.vector < 0) {
      decoded.form = has_channel ? Form::transfer : scalar_form(decoded);
      decoded.free = instruction.cycles == 0;
      if (decoded.form == Form::arithmetic) decoded.routine = scalar_routine(instruction);
      continue;
    }
    decoded.loop = &kernel.vectors[instruction.vector];
    decoded.form = has_channel ? stream_form(decoded) : Form::block;
    if (has_fixed_shape(instruction, kernel)) {
      decoded.fixed = std::make_unique<FixedVector>(fix(decoded, kernel, machine));
    }
  }
  return code;
}

}  // namespace weft::fabric
