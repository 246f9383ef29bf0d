#include "languages/link/pricing/pricing.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "languages/link/pricing/bill.hpp"

namespace weft::linking {
namespace {

/// A descriptor of several levels needs one of a few extended registers. If they go round, each
/// keeps its own for good.
void seat_nested_walks(const Kernel& kernel, std::span<Facts> facts, const CoreSpec& core) {
  std::set<std::int32_t> walks;
  std::vector<OperandFacts*> uses;
  for (std::size_t at = 0; at < facts.size(); ++at) {
    for (std::size_t i = 0; i < facts[at].operands.size(); ++i) {
      if (facts[at].operands[i].reach != Reach::nested_walk) continue;
      walks.insert(kernel.code[at].operands()[i].value);
      uses.push_back(&facts[at].operands[i]);
    }
  }
  if (std::ssize(walks) > core.extended_descriptors) return;
  for (OperandFacts* use : uses) use->reach = Reach::at_hand;
}

Bill bill_for(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
              Kernel& kernel) {
  Bill bill;
  if (facts.purpose == Purpose::elided) {
    // Only the entry of a `while` has anything hoisted to it.
  } else if (instruction.vector >= 0) {
    charge_vector(instruction, facts, machine, kernel, bill);
  } else if (instruction.op == Op::begin_operation || instruction.op == Op::run_operation) {
    charge_operation(instruction, facts, machine, kernel, bill);
  } else {
    charge_scalar(instruction, facts, machine, bill);
  }
  bill.add(facts.hoisted_address_steps * machine.scalar.operation, "address");
  return bill;
}

/// Memory is counted by Weft's own instructions, and not by all that a compiler might add to them.
/// So whether a kernel fits does not hang on the compiler's habits.
bool takes_memory(const Instruction& instruction, const Facts& facts, const Bill& bill) {
  if (facts.duplicate) return false;
  const bool is_own = facts.purpose == Purpose::ordinary || facts.purpose == Purpose::loop_entry ||
                      facts.purpose == Purpose::test;
  return instruction.vector >= 0 || (bill.cycles > 0 && is_own);
}

bool is_idle(const Instruction& instruction, int at) {
  const bool falls_through = instruction.op == Op::jump && instruction.target == at + 1;
  return instruction.cycles == 0 && (instruction.op == Op::spend || falls_through);
}

void drop_idle_instructions(Kernel& kernel) {
  std::vector<int> moved_to;
  std::vector<Instruction> kept;
  std::vector<std::vector<Charge>> charges;
  for (int at = 0; at < std::ssize(kernel.code); ++at) {
    moved_to.push_back(static_cast<int>(kept.size()));
    if (is_idle(kernel.code[at], at)) continue;
    kept.push_back(std::move(kernel.code[at]));
    charges.push_back(std::move(kernel.charges[at]));
  }
  for (Instruction& instruction : kept) {
    if (has_code_target(instruction.op)) instruction.target = moved_to[instruction.target];
  }
  const auto follow = [&](std::int32_t& entry) {
    if (entry >= 0) entry = moved_to[entry];
  };
  for (Task& task : kernel.tasks) {
    follow(task.entry);
    follow(task.control_entry);
  }
  for (Export& exported : kernel.host.exports) follow(exported.entry);
  std::ranges::for_each(kernel.thread_entries, follow);
  std::ranges::for_each(kernel.jump_table, follow);
  kernel.code = std::move(kept);
  kernel.charges = std::move(charges);
}

}  // namespace

void Bill::add(int amount, std::string_view cause) {
  if (amount == 0) return;
  cycles += amount;
  const auto earlier = std::ranges::find(charges, cause, &Charge::cause);
  (earlier != charges.end() ? *earlier : charges.emplace_back(Charge{0, cause})).cycles += amount;
}

void price(Kernel& kernel, std::vector<Facts> facts, const MachineSpec& machine) {
  spill(kernel, facts, machine);
  seat_nested_walks(kernel, facts, machine.core);
  std::vector<Bill> bills(facts.size());
  for (std::size_t at = 0; at < bills.size(); ++at) {
    Bill bill = bill_for(kernel.code[at], facts[at], machine, kernel);
    if (takes_memory(kernel.code[at], facts[at], bill))
      kernel.code_words += machine.core.instruction_words;
    if (facts[at].hoisted_to) {
      bills[*facts[at].hoisted_to].add(bill.cycles, "address");
    } else {
      bills[at] = std::move(bill);
    }
  }
  for (std::size_t at = 0; at < bills.size(); ++at) {
    kernel.code[at].cycles = bills[at].cycles;
    kernel.code[at].jump_cycles = bills[at].jump_cycles;
    kernel.charges.push_back(std::move(bills[at].charges));
  }
  drop_idle_instructions(kernel);
}

}  // namespace weft::linking
