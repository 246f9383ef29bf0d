// The cycles of scalar instructions.
//
// Nearly every instruction of the hardware takes one cycle, a plain jump too. What is dear is a
// conditional jump that is taken, since the pipeline must be filled again. So the cost of scalar
// code is mostly a matter of how many instructions a compiler emits, and how it lays out its tests.
#include <algorithm>

#include "languages/link/pricing/bill.hpp"

namespace weft::linking {
namespace {

bool is_stored(const OperandFacts& operand) {
  return operand.reach == Reach::in_memory || operand.reach == Reach::spilled;
}

class ScalarCost {
 public:
  ScalarCost(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
             Bill& bill)
      : instruction_(instruction),
        facts_(facts),
        machine_(machine),
        cost_(machine.scalar),
        bill_(bill) {}

  void charge() {
    if (facts_.purpose == Purpose::set_up) return charge_set_up();
    if (facts_.purpose == Purpose::resume && instruction_.op == Op::next_task)
      return bill_.add(std::max(cost_.resume, 1), "task start");  // No wait may be free.
    if (facts_.purpose == Purpose::resume && instruction_.op == Op::spend)
      return bill_.add(cost_.resume, "resume");
    if (facts_.purpose == Purpose::rejoin) return bill_.add(jump_back(), "jump");
    if (facts_.purpose == Purpose::way_back) return bill_.add(cost_.jump, "jump");
    if (facts_.purpose == Purpose::loop_entry) return charge_loop_entry();
    if (instruction_.transfers() && !instruction_.is_described()) return charge_transfer();
    switch (instruction_.op) {
      case Op::move:
      case Op::read_register:
      case Op::write_register: return charge_copy();
      case Op::spend:
        bill_.add(cost_.call, "call");
        return bill_.add(std::min(facts_.saved_words, machine_.core.registers) * cost_.operation,
                         "saved registers");
      case Op::jump: return bill_.add(cost_.jump, "jump");
      case Op::jump_through: charge_operands(); return bill_.add(cost_.branch, "branch");
      case Op::jump_if_zero: return charge_branch();
      case Op::step_range: return charge_loop_step();
      case Op::fork:
      case Op::spawn: return bill_.add(cost_.launch, "launch");
      case Op::join: return bill_.add(cost_.join, "join");
      case Op::next_task: return bill_.add(cost_.branch, "task start");
      // These only mark the code or report on it, and must not disturb what they measure.
      case Op::begin_pass:
      case Op::leave_endless:
      case Op::end:
      case Op::begin_phase:
      case Op::end_phase:
      case Op::print:
      case Op::assert_nonzero: return;
      default: return charge_arithmetic();
    }
  }

 private:
  /// The cycles of the jumps after a comparison, by its outcome.
  struct Outcomes {
    int holds = 0;
    int fails = 0;
  };

  void charge_operands() { linking::charge_operands(instruction_, facts_, machine_, bill_); }

  /// In a counted loop the descriptor is set up once, for all the passes.
  int transfer_set_up() const {
    return facts_.in_counted_loop ? 0 : machine_.compiler.transfer_set_up;
  }

  /// A microthread has no registers, so it reaches both ends through descriptors, as a vector does.
  void charge_set_up() {
    bill_.add(transfer_set_up(), "set-up");
    bill_.add(facts_.in_microthread ? 2 * machine_.compiler.descriptor_load : 0, "descriptor");
  }

  /// A receive has an instruction of its own for its set-up.
  void charge_transfer() {
    bill_.add(cost_.transfer, "transfer");
    if (instruction_.destination.is_channel()) charge_set_up();
    if (std::ranges::count(facts_.operands, Reach::indexed, &OperandFacts::reach) > 0)
      bill_.add(transfer_set_up(), "set-up");
    charge_operands();
  }

  /// A load or a store is the copy itself. A store takes its value from a register.
  void charge_copy() {
    const OperandFacts& to = facts_.operands[0];
    const OperandFacts& from = facts_.source(0);
    const bool is_constant = from.reach == Reach::constant;
    if (is_constant && (is_stored(to) || to.reach == Reach::in_register)) {
      bill_.add(is_stored(to) || facts_.purpose != Purpose::rename ? cost_.operation : 0,
                "constant");
      return bill_.add(is_stored(to) ? cost_.operation : 0, "store");
    }
    charge_operands();
    const bool is_free = facts_.purpose == Purpose::rename && bill_.cycles == 0;
    if (!is_stored(to) && !is_stored(from) && !is_free) bill_.add(cost_.operation, "copy");
  }

  /// The compiler finds a multiply-add only among plain variables and elements.
  bool is_fused() const {
    return std::ranges::none_of(facts_.operands, &OperandFacts::computed) &&
           facts_.source(2).reach != Reach::constant;
  }

  void charge_arithmetic() {
    const Op op = instruction_.op;
    bill_.add(slow_cycles(op, facts_, cost_).value_or(cost_.operation), "operation");
    if (is_multiply_add(op) && !is_fused()) bill_.add(cost_.operation, "unfused add");
    // A comparison sets a predicate. To be 0 or 1, it takes a move and a move under that predicate.
    if (is_comparison(op) && facts_.purpose != Purpose::test)
      bill_.add(2 * cost_.operation, "predicate to number");
    charge_operands();
  }

  /// A compiler that lets no outcome fall through emits a jump for each, one after the other.
  Outcomes outcomes() const {
    if (machine_.compiler.falls_through != 0) return {cost_.operation, cost_.branch};
    const int second = cost_.operation + cost_.branch;
    return facts_.inverted ? Outcomes{second, cost_.branch} : Outcomes{cost_.branch, second};
  }

  /// Such a compiler also ends each arm, and the way out of a loop, with a jump to what follows.
  int jump_back() const { return machine_.compiler.falls_through != 0 ? 0 : cost_.jump; }

  void charge_jumps(int stays, int jumps) {
    bill_.add(stays, "branch");
    bill_.jump_cycles = jumps - stays;
  }

  void charge_branch() {
    if (!facts_.compares) bill_.add(cost_.operation, "comparison");
    charge_operands();
    const auto [holds, fails] = outcomes();
    switch (facts_.construct) {
      case Construct::selection: return bill_.add(cost_.operation, "predicated arm");
      case Construct::arms: return charge_jumps(holds, fails);
      default: return charge_jumps(holds, fails + jump_back());
    }
  }

  /// The test of a range's index against its bound.
  void charge_bound() {
    bill_.add(cost_.operation, "comparison");
    charge_operands();
  }

  void charge_loop_entry() {
    if (instruction_.op == Op::enter_range && facts_.construct == Construct::tested_loop) {
      bill_.add(cost_.operation, "loop");
      charge_bound();
      return charge_jumps(outcomes().holds, outcomes().fails + jump_back());
    }
    bill_.add(cost_.loop, "loop");
    bill_.add((facts_.descriptors + 1) * cost_.operation, "descriptor");
    bill_.add(facts_.repointed * cost_.repoint, "repoint");
  }

  /// A counted loop ends when its descriptor runs out, which acts as a taken branch.
  void charge_loop_step() {
    bill_.add(cost_.loop, "loop");
    if (instruction_.b.kind == Operand::Kind::none) return;
    if (facts_.construct == Construct::counted_loop) return charge_jumps(cost_.branch, 0);
    charge_bound();
    charge_jumps(outcomes().fails + jump_back(), outcomes().holds);
  }

  const Instruction& instruction_;
  const Facts& facts_;
  const MachineSpec& machine_;
  const ScalarSpec& cost_;
  Bill& bill_;
};

}  // namespace

std::optional<int> slow_cycles(Op op, const Facts& facts, const ScalarSpec& cost) {
  // A compiler turns a division by a constant into a multiplication.
  const bool divides =
      (op == Op::divide || op == Op::remainder) && facts.source(1).reach != Reach::constant;
  if (divides || op == Op::square_root) return cost.divide;
  if (is_float_function(op) && op != Op::round && op != Op::floor) return cost.function;
  return std::nullopt;
}

void charge_scalar(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
                   Bill& bill) {
  ScalarCost(instruction, facts, machine, bill).charge();
}

}  // namespace weft::linking
