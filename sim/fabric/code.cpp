#include "fabric/code.hpp"

namespace weft::fabric {
namespace {

Decoded::Form form_of(const Decoded& decoded) {
  const bool has_channel = decoded.source_count > 0 || decoded.destination.is_channel();
  if (decoded.vector >= 0) return has_channel ? Decoded::Form::stream : Decoded::Form::block;
  if (has_channel) return Decoded::Form::transfer;
  return is_arithmetic(decoded.op) ? Decoded::Form::arithmetic : Decoded::Form::other;
}

}  // namespace

DecodedKernel decode(const Kernel& kernel, const MachineSpec& machine) {
  DecodedKernel code{.kernel = &kernel};
  for (const Instruction& instruction : kernel.code) {
    Decoded& decoded = code.instructions.emplace_back(Decoded{instruction});
    for (const Operand& source : {instruction.a, instruction.b, instruction.c}) {
      if (source.is_channel()) decoded.sources[decoded.source_count++] = source;
    }
    decoded.form = form_of(decoded);
    decoded.free = instruction.cycles == 0 && instruction.vector < 0;
    if (instruction.vector < 0) continue;
    decoded.loop = &kernel.vectors[instruction.vector];
    if (has_fixed_shape(instruction, kernel)) {
      decoded.fixed_shape =
          std::make_unique<Shape>(resolve(instruction, Frame{nullptr, kernel}, machine.core.banks));
    }
  }
  return code;
}

}  // namespace weft::fabric
