#include "image/registers.hpp"

#include <array>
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

struct Bank {
  std::optional<Register::Kind> kind;  ///< None for plain storage.
  int first;
  std::int64_t count = 1;
  int words = 1;

  bool holds(std::int64_t address) const {
    return address >= first && address < first + count * words;
  }
};

/// Where a profile lets two overlap, the earlier one is there.
std::array<Bank, 12> banks_of(const RegisterSpec& at, const MachineSpec& machine) {
  using enum Register::Kind;
  return {{{column_id, at.column_id},
           {row_id, at.row_id},
           {counter_control, at.counter_control},
           {counter, at.counter, 1, counter_words},
           {counter_pad, at.counter + counter_words},
           {route, at.routes, machine.fabric.colors},
           {switch_, at.switches, machine.fabric.colors, switch_words},
           {input_queue, at.input_queues, std::ssize(machine.core.input_queues), input_queue_words},
           {output_queue, at.output_queues, std::ssize(machine.core.output_queues)},
           {std::nullopt, at.scratch, scratch_words},
           {std::nullopt, at.rounding},
           {field, at.route_fields, machine.fabric.colors, route_field::words}}};
}

/// No program names the fields of a route by a fixed address, so those need not be followed.
bool is_followed(const Bank& bank) { return bank.kind != Register::Kind::field; }

}  // namespace

std::optional<Register> register_at(const MachineSpec& machine, std::int64_t address) {
  for (const Bank& bank : banks_of(machine.registers, machine)) {
    if (!bank.kind || !bank.holds(address)) continue;
    if (bank.kind == Register::Kind::field && address < machine.core.memory_words) break;
    const auto offset = static_cast<int>(address - bank.first);
    return Register{*bank.kind, offset / bank.words, offset % bank.words};
  }
  return std::nullopt;
}

std::int64_t follow_register(const MachineSpec& machine, std::int64_t address) {
  const std::array usual = banks_of(machine.usual_registers, machine);
  const std::array actual = banks_of(machine.registers, machine);
  for (std::size_t i = 0; i < usual.size(); ++i) {
    if (is_followed(usual[i]) && usual[i].holds(address))
      return address - usual[i].first + actual[i].first;
  }
  return address;
}

bool covers_moved_register(const MachineSpec& machine, std::int64_t first, std::int64_t words) {
  return std::ranges::any_of(banks_of(machine.usual_registers, machine), [&](const Bank& bank) {
    return bank.first >= first && bank.first < first + words &&
           follow_register(machine, bank.first) != bank.first;
  });
}

Rewrites rewrites_of(const Kernel& kernel, const MachineSpec& machine) {
  Rewrites all;
  for (const Instruction& instruction : kernel.code) {
    const Rewrites one = rewrites_of(kernel, instruction, machine);
    all = {all.routes | one.routes, all.inputs | one.inputs, all.outputs | one.outputs,
           all.reads || one.reads, all.teardowns | one.teardowns};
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
    } else if (written.kind != Register::Kind::field || written.word < route_field::torn_down) {
      rewrites.routes |= color_bit(static_cast<Color>(written.index));
    } else if (written.word == route_field::torn_down) {
      rewrites.teardowns |= color_bit(static_cast<Color>(written.index));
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
