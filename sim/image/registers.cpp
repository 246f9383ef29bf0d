#include "image/registers.hpp"

#include <set>

namespace weft {
namespace {

/// Visits each word of configuration that an element can lie on, whatever its variables hold.
template <class Visit>
void for_each_configuring(const Kernel& kernel, const Operand& element, const MachineSpec& machine,
                          const Visit& visit) {
  const Access& access = kernel.accesses[element.value];
  std::set<std::int64_t> starts{std::int64_t{access.base.value} + access.offset};
  for (const Subscript& subscript : access.subscripts) {
    const bool fixed = subscript.terms.empty();
    std::set<std::int64_t> further;
    for (const std::int64_t start : starts) {
      for (std::int64_t i = 0; i < (fixed ? 1 : subscript.bound); ++i) {
        further.insert(start + (fixed ? subscript.constant : i) * subscript.stride);
      }
    }
    starts = std::move(further);
  }
  for (const std::int64_t start : starts) {
    for (int word = 0; word < words_of(element.type); ++word) {
      const std::optional<Register> found = register_at(machine, start + word);
      if (found && found->configures()) visit(*found);
    }
  }
}

}  // namespace

std::optional<Register> register_at(const MachineSpec& machine, std::int64_t address) {
  using enum Register::Kind;
  struct Bank {
    Register::Kind kind;
    int first;
    std::int64_t count = 1;
    int words = 1;
  };
  const RegisterSpec& at = machine.registers;
  // Where a profile lets two overlap, the earlier one is there.
  for (const Bank& bank :
       {Bank{column_id, at.column_id}, Bank{row_id, at.row_id},
        Bank{counter_control, at.counter_control}, Bank{counter, at.counter, 1, counter_words},
        Bank{counter_pad, at.counter + counter_words},
        Bank{route, at.routes, machine.fabric.colors},
        Bank{switch_, at.switches, machine.fabric.colors, switch_words},
        Bank{input_queue, at.input_queues, std::ssize(machine.core.input_queues),
             input_queue_words},
        Bank{output_queue, at.output_queues, std::ssize(machine.core.output_queues)}}) {
    const std::int64_t offset = address - bank.first;
    if (offset < 0 || offset >= bank.count * bank.words) continue;
    return Register{bank.kind, static_cast<int>(offset / bank.words),
                    static_cast<int>(offset % bank.words)};
  }
  return std::nullopt;
}

Rewrites rewrites_of(const Kernel& kernel, const MachineSpec& machine) {
  Rewrites all;
  for (const Instruction& instruction : kernel.code) {
    const Rewrites one = rewrites_of(kernel, instruction, machine);
    all = {all.routes | one.routes, all.inputs | one.inputs, all.outputs | one.outputs,
           all.reads || one.reads};
  }
  return all;
}

Rewrites rewrites_of(const Kernel& kernel, const Instruction& instruction,
                     const MachineSpec& machine) {
  Rewrites rewrites{.reads = instruction.op == Op::read_register &&
                             reaches_configuration(kernel, instruction.a, machine)};
  if (instruction.op != Op::write_register) return rewrites;
  for_each_configuring(kernel, instruction.destination, machine, [&](const Register& written) {
    if (written.kind == Register::Kind::input_queue) {
      rewrites.inputs |= queue_bit(static_cast<QueueId>(written.index));
    } else if (written.kind == Register::Kind::output_queue) {
      rewrites.outputs |= queue_bit(static_cast<QueueId>(written.index));
    } else {
      rewrites.routes |= color_bit(static_cast<Color>(written.index));
    }
  });
  return rewrites;
}

bool reaches_configuration(const Kernel& kernel, const Operand& element,
                           const MachineSpec& machine) {
  bool reaches = false;
  for_each_configuring(kernel, element, machine, [&](const Register&) { reaches = true; });
  return reaches;
}

}  // namespace weft
